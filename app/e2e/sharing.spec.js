// Share links, notes, Present mode and exports.
import { writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import {
  createTextFile,
  downloadExport,
  getButton,
  getShareLink,
  getStepDescription,
  getVerdict,
  openFiles,
  RACE_ROUTE,
  SPECIAL_CHARACTERS,
  serveEditedFile,
  test,
  writeNote,
} from "./fixtures.js";

test("a link restores constants, a branch, the step, the panel and notes", async ({
  page,
  openRoute,
  browser,
}) => {
  await openRoute(`${RACE_ROUTE}?panel=config`);
  await page.getByRole("switch", { name: "CrashesEnabled" }).check();
  await expect(getStepDescription(page)).toContainText("9 of 9");
  await getButton(page, "Step 5").click();
  await getButton(page.getByRole("region", { name: "Rider A" }), "Decline").click();
  await expect(getStepDescription(page)).toContainText("6 of 6. A taps Decline");
  await writeNote(page, SPECIAL_CHARACTERS);
  const link = await getShareLink(page);
  expect(link).toContain("v=1");

  const otherPage = await browser.newPage();
  await otherPage.goto(link);
  await expect(getStepDescription(otherPage)).toContainText("6 of 6. A taps Decline");
  await expect(otherPage.getByRole("switch", { name: "CrashesEnabled" })).toBeChecked();
  expect(await otherPage.locator(".note").textContent()).toBe(SPECIAL_CHARACTERS);
  await expect(otherPage.locator("img")).toHaveCount(0);
  await otherPage.close();
});

test("a link replays its valid prefix on a changed spec, and an invalid link is rejected", async ({
  page,
  openRoute,
}) => {
  await openRoute(RACE_ROUTE);
  await expect(getVerdict(page)).toContainText("found in this tab");
  const link = await getShareLink(page);
  await serveEditedFile(page, "Homies.tla", (source) =>
    source.replace("sent' = Push(sent, A, T)", "sent' = sent"),
  );
  await page.goto(link);
  await expect(page.getByRole("alert")).toContainText(
    /as far as it fits.*state 5.*SendStep\(s1\)/s,
  );
  await expect(getStepDescription(page)).toContainText("4 of 4");

  for (const [invalidLink, expectedMessage] of [
    [link.slice(0, -40), "This link is cut off"],
    [link.replace(/(with=.{40})./, "$1!"), "This link is damaged"],
    [link.replace("v=1", "v=9"), "from a newer Diverge"],
    [`${link}&note=1:${"x".repeat(1 << 20)}`, "too long"],
  ]) {
    await page.goto(invalidLink);
    await expect(page.getByRole("alert")).toContainText(expectedMessage);
    await expect(page.locator(".phone")).toHaveCount(0);
  }
});

test("a note stays attached to its trace across a reload and a branch", async ({
  page,
  openRoute,
}) => {
  await openRoute(`${RACE_ROUTE}?step=10`);
  await writeNote(page, "Look here");
  await page.reload();
  await expect(page.locator(".note")).toHaveText("Look here");
  await getButton(page, "Step 5").click();
  await getButton(page.getByRole("region", { name: "Rider A" }), "Decline").click();
  await expect(page.locator(".column.annotated")).toHaveCount(0);
  await getButton(page, "Leave the detour").click();
  await expect(page.locator(".column.annotated")).toHaveText("10");
  await openRoute("#/session-delivery");
  await openRoute(`${RACE_ROUTE}?step=10`);
  await expect(page.locator(".note")).toHaveText("Look here");
});

test("Present mode has no overflow at 1280 × 720, and handles PageUp and PageDown", async ({
  page,
  openRoute,
}) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  for (const [model, lastStep] of [
    ["homies", 12],
    ["pending-stacks", 7],
    ["session-delivery", 4],
  ]) {
    await openRoute(`#/${model}`);
    await expect(getStepDescription(page)).toContainText(`${lastStep} of ${lastStep}`);
    await getButton(page, "Present").click();
    await expect(page.locator("header")).toBeHidden();
    await expect(page.locator(".timeline")).toBeInViewport({ ratio: 1 });
    await page.keyboard.press("PageUp");
    await expect(getStepDescription(page)).toContainText(`${lastStep - 1} of`);
    await page.keyboard.press("PageDown");
    await expect(getStepDescription(page)).toContainText(`${lastStep} of`);
    await page.keyboard.press("Escape");
    await expect(page.locator("header")).toBeVisible();
  }
});

test("each export contains the trace and escapes special characters", async ({
  page,
  openRoute,
  browser,
}, testInfo) => {
  await serveEditedFile(page, "SessionDeliveryView.tla", (source) =>
    source.replace("The connection drops.", String.raw`It \"drops\" </script><img src=x>\nnow`),
  );
  await openRoute("#/session-delivery/SessionDelivery_Memory");
  await expect(getVerdict(page)).toContainText("found in this tab");
  await writeNote(page, SPECIAL_CHARACTERS);
  await getButton(page, "Share").click();

  const markdown = `${await downloadExport(page, "Markdown")}`;
  expect(markdown).toContain(String.raw`3. It "drops" \</script\>\<img src=x\><br>now`);
  expect(markdown).toContain("**This state breaks “A reconnect brings the phone up to date”.**");
  const mermaid = `${await downloadExport(page, "Mermaid")}`;
  expect(mermaid).toContain("L1-xS: 3. It #34;drops#34; #60;/script#62;#60;img src=x#62;<br/>now");

  const pngBytes = await downloadExport(page, "picture");
  expect([`${pngBytes.subarray(1, 4)}`, pngBytes.readUInt32BE(16)]).toEqual(["PNG", 2400]);
  expect(pngBytes.length).toBeGreaterThan(60_000);

  writeFileSync(testInfo.outputPath("run.html"), await downloadExport(page, "HTML"));
  const offlinePage = await browser.newPage({ offline: true });
  await offlinePage.goto(`file://${testInfo.outputPath("run.html")}`);
  const slide = offlinePage.locator(".slide:visible");
  await expect(slide).toContainText("1 of 4");
  await getButton(offlinePage, "Next →").click();
  await offlinePage.keyboard.press("ArrowRight");
  await expect(slide).toContainText('3 of 4. It "drops" </script><img src=x>');
  await offlinePage.keyboard.press("End");
  expect(await slide.locator(".note").textContent()).toBe(SPECIAL_CHARACTERS);
  await expect(offlinePage.locator("img")).toHaveCount(0);
  await offlinePage.close();

  const itf = `${await downloadExport(page, "ITF")}`;
  await getButton(page, "Close").click();
  await openRoute("#/homies");
  await openFiles(page, createTextFile("saved.itf.json", itf));
  await expect(getStepDescription(page)).toContainText("4 of 4. The phone reconnects");
  expect(await page.locator(".note").textContent()).toBe(SPECIAL_CHARACTERS);
});
