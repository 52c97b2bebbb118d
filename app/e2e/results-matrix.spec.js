// The results matrix: the size limit of its searches, and the check that a cell opens.
import { expect } from "@playwright/test";
import { createTextFile, getButton, getVerdict, openFiles, openPanel, test } from "./fixtures.js";

test("a column that is known to be large is searched only on request", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/pending-stacks/PendingStacks_Filtered5?panel=config");
  // The results matrix never lowers a user-edited constant to limit the search size.
  await page.locator("#constant-MaxTotal").fill("6");
  await page.keyboard.press("Enter");
  await expect(getVerdict(page)).toContainText("Edited");
  await getButton(page, "All results").click();
  const progress = page.locator(".search-progress").nth(1);
  await expect(progress).toHaveText("not searched");
  await getButton(page.locator("tfoot td").nth(1), "Run the large search").click();
  await expect(progress).toContainText("so far");
});

test("a cell opens its violation even if a deadlock has a shorter trace", async ({
  page,
  openRoute,
}) => {
  const spec = String.raw`---- MODULE Fork ----
EXTENDS Naturals
VARIABLE x
Init == x \in {0, 1}
Next == x > 0 /\ x < 5 /\ x' = x + 1
Small == x < 4
====`;
  await openRoute("#/session-delivery");
  await openFiles(page, [
    createTextFile("Fork.tla", spec),
    createTextFile("Fork.cfg", "INIT Init NEXT Next INVARIANT Small"),
  ]);
  await expect(getVerdict(page)).toContainText("Deadlock");
  await getButton(page, "All results").click();
  await page.locator('tr[data-name="Small"]').getByRole("button").click();
  await expect(getVerdict(page)).toContainText("Violated: Small");
});

test("a stale PlusCal translation gets no verdict in Why, Steps or All results", async ({
  page,
  openRoute,
}) => {
  const spec = String.raw`---- MODULE Flag ----
(* --algorithm Flag { variables x = 0; { Set: x := 5; } } *)
\* BEGIN TRANSLATION
VARIABLES x, pc
Init == x = 0 /\ pc = "Set"
Next == pc = "Set" /\ x' = 1 /\ pc' = "Done"
\* END TRANSLATION
NeverOne == x # 1
====`;
  const states = [
    { x: 0, pc: "Set" },
    { x: 1, pc: "Done" },
  ];
  await openRoute("#/session-delivery");
  await openFiles(page, [
    createTextFile("Flag.tla", spec),
    createTextFile("Flag.cfg", "INIT Init NEXT Next INVARIANT NeverOne"),
    createTextFile("flag.itf.json", JSON.stringify({ vars: ["x", "pc"], states })),
  ]);
  await openPanel(page, "Why");
  await expect(page.locator(".explanation-panel")).toContainText("changed since its translation");
  await expect(
    page.locator(
      ".explanation-panel .violation, .explanation-panel .invariant, .violation-message",
    ),
  ).toHaveCount(0);
  await openPanel(page, "Steps");
  await expect(page.locator(".hint")).toContainText("changed since its translation");
  await getButton(page, "All results").click();
  await expect(page.locator('tr[data-name="NeverOne"] td')).toHaveText("No verdict");
});

test("a column's choice of bounds survives a reload", async ({ page, openRoute }) => {
  await openRoute("#/session-delivery/SessionDelivery_MemoryFull?show=results");
  await getButton(page, "Use the bounds of SessionDelivery_Holdings").first().click();
  const changedBounds = page.locator(".column-bounds", { hasText: "in other bounds" });
  await expect(changedBounds).toHaveCount(1);
  await page.reload();
  await expect(changedBounds).toHaveCount(1);
});
