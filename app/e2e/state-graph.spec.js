// The state graph at its three zoom levels.
import { expect } from "@playwright/test";
import {
  downloadFile,
  getButton,
  getStepDescription,
  RACE_ROUTE,
  serveEditedFile,
  test,
} from "./fixtures.js";

const HOLDINGS_ROUTE = "#/session-delivery/SessionDelivery_Holdings";
const getCoverage = (page) => page.locator(".coverage");
const getNode = (page, label) => page.locator(".node", { hasText: label }).first();
const readNodePositions = (page) =>
  page
    .locator(".node")
    .evaluateAll((elements) => elements.map((element) => element.getAttribute("transform")));

test("the quotient graph covers the counterexample's depth, and a node opens a trace", async ({
  page,
  openRoute,
}) => {
  await openRoute(RACE_ROUTE);
  await expect(getCoverage(page)).toContainText("all up to step 12, where the counterexample ends");
  await expect(getNode(page, "stranger ≠ homie")).toContainText(/12,780 states, 32\s✕/);
  await expect(page.locator(".step-name").first()).toHaveText("B asks A: write a");

  const [initialPositions, takenEdges] = [
    await readNodePositions(page),
    page.locator(".edge.executed"),
  ];
  const fullPath = await takenEdges.getAttribute("d");
  await getButton(page, "Step 4").click();
  await expect(takenEdges).not.toHaveAttribute("d", fullPath);
  expect(await readNodePositions(page)).toEqual(initialPositions);

  await getNode(page, "homie = homie").hover();
  await expect(page.locator(".thumbnail .phone")).toContainText([
    /Rider B\s*Homie/,
    /Rider A\s*Homie/,
  ]);
  await getNode(page, "homie = homie").click();
  await expect(getStepDescription(page)).toContainText("8 of 8. The accept's second write");

  await getButton(page, "Go deeper").click();
  await expect(getCoverage(page)).toContainText(/Partial: [\d,]+ states, with all up to step 13/);
});

test("the graph supports keyboard navigation", async ({ page, openRoute }) => {
  await openRoute(`${RACE_ROUTE}?step=1`);
  await expect(getCoverage(page)).toContainText("counterexample ends");
  await page.getByRole("application").focus();
  await page.keyboard.press("ArrowDown");
  await expect(page.locator(".graph-card .text-content p")).toContainText(/≠/);
  await expect(getStepDescription(page)).toContainText("1 of 12");
  await page.keyboard.press("Enter");
  await expect(getStepDescription(page)).toContainText("4 of");
});

test("the neighborhood graph shows predecessors and the distance to a violation", async ({
  page,
  openRoute,
}) => {
  await openRoute(`${RACE_ROUTE}?zoom=around`);
  await expect(page.locator(".node.pill").first()).toContainText("11 steps from a violation");
  const initialPositions = await readNodePositions(page);
  await page.locator(".node.pill").nth(9).click();
  await expect(getStepDescription(page)).toContainText("10 of 12");
  await expect
    .poll(async () => (await readNodePositions(page)).length)
    .toBeGreaterThan(initialPositions.length);
  expect((await readNodePositions(page)).slice(0, initialPositions.length)).toEqual(
    initialPositions,
  );
  await page.mouse.move(0, 0);
  expect(await page.locator(".graph-card li", { hasText: /^from/ }).count()).toBeGreaterThan(1);

  await page.locator(".node:not(.pill)").first().click();
  await page.mouse.move(0, 0);
  await getButton(page, "Go there").click();
  await expect(getStepDescription(page)).toContainText("2 of 2");
});

test("the full graph is drawn on a canvas, or grouped by depth if too large", async ({
  page,
  openRoute,
}) => {
  await openRoute(`${HOLDINGS_ROUTE}?zoom=every`);
  await expect(getCoverage(page)).toContainText("All 2,164 states");
  const countNonZeroBytes = (canvas) =>
    canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.filter(Boolean)
      .length;
  await expect
    .poll(() => page.locator("canvas").evaluate(countNonZeroBytes))
    .toBeGreaterThan(10_000);
  const readJsonExport = async () => JSON.parse(await downloadFile(page, getButton(page, "JSON")));
  await expect.poll(async () => (await readJsonExport()).nodes.length).toBe(2164);

  await openRoute(`${RACE_ROUTE}?zoom=every`);
  await expect(page.locator(".level")).toHaveCount(12);
  await page.locator(".level > button", { hasText: "Step 5" }).click();
  await expect(getStepDescription(page)).toContainText("5 of");
});

test("graph exports escape special characters in a view's labels", async ({ page, openRoute }) => {
  await serveEditedFile(page, "SessionDeliveryView.tla", (source) =>
    source.replace('-> "online"', String.raw`-> "\"a\" </script>\n<b>"`),
  );
  await openRoute(HOLDINGS_ROUTE);
  await expect(getCoverage(page)).toContainText("All 2,164 states");
  const label = '"a" </script>\n<b>';
  expect(JSON.parse(await downloadFile(page, getButton(page, "JSON"))).nodes[0].label).toBe(label);
  expect(`${await downloadFile(page, getButton(page, "DOT"))}`).toContain(
    String.raw`label = "\"a\" </script>\l<b>\l`,
  );
  const parseSvg = (text) => {
    const svg = new DOMParser().parseFromString(text, "image/svg+xml");
    return [
      svg.querySelector("parsererror, b, script"),
      svg.querySelector(".node text").textContent,
    ];
  };
  expect(
    await page.evaluate(parseSvg, `${await downloadFile(page, getButton(page, "SVG"))}`),
  ).toEqual([null, label]);
});
