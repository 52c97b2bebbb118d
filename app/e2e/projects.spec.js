// User-provided projects: file paths, pairing of specs with configs, and the order of opening.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "@playwright/test";
import {
  createTextFile,
  getButton,
  getSamplePath,
  getShareLink,
  getStepDescription,
  getVerdict,
  openFiles,
  openPanel,
  replaceInEditor,
  test,
} from "./fixtures.js";
import { ROOT } from "./site.js";

const createModule = (name, body) => `---- MODULE ${name} ----\n${body}\n====\n`;
const createLock = (limit, name = "Lock") =>
  createModule(
    name,
    `EXTENDS Naturals\nVARIABLE pc\nInit == pc = 0\nNext == pc' = (pc + 1) % ${limit}\nMutex == pc < 2`,
  );
const [SAFE_LOCK, UNSAFE_LOCK] = [createLock(2), createLock(3)];
const LOCK_CONFIG = "INIT Init NEXT Next INVARIANT Mutex";
const readBundledFile = (name) =>
  readFileSync(`${ROOT}public/models/session-delivery/${name}`, "utf8");
const getChoicePrompt = (page) => page.locator(".notice.project-prompt");

function writeDirectory(files) {
  const directory = test.info().outputPath("project");
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), text);
  }
  return directory;
}

// Drops `paths` from the file system through the DevTools protocol, because a synthetic
// DataTransfer cannot contain a directory.
async function dropPaths(page, paths) {
  await expect(getStepDescription(page)).toContainText(" of ");
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
  }
}

async function chooseDirectory(page, files) {
  await getButton(page, "Open files").click();
  await page.getByLabel("Choose a folder").setInputFiles(writeDirectory(files));
}

async function chooseScenario(page, title) {
  await page.getByTitle("Scenario", { exact: true }).click();
  await page
    .getByRole("navigation", { name: "Scenario" })
    .getByText(title, { exact: true })
    .click();
}

test("a dropped directory checks the top-level spec and lists the archived copy", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/session-delivery");
  const directory = writeDirectory({
    "Archive/Lock.tla": SAFE_LOCK,
    "Archive/Lock.cfg": LOCK_CONFIG,
    "Lock.tla": UNSAFE_LOCK,
    "Lock.cfg": LOCK_CONFIG,
  });
  await dropPaths(page, [directory]);
  await expect(getVerdict(page)).toContainText("Violated: Mutex");
  await chooseScenario(page, "Archive/Lock");
  await expect(getVerdict(page)).toContainText("2 states");
  const link = await getShareLink(page);
  await page.goto("about:blank");
  await page.goto(link);
  await expect(getVerdict(page)).toContainText("Holds");
  await expect(page.locator(".credit")).toHaveText("From your own Archive/Lock.tla.");
});

test("two dropped files with the same name prompt for a choice", async ({ page, openRoute }) => {
  await openRoute("#/session-delivery");
  const files = { "a/Lock.tla": SAFE_LOCK, "b/Lock.tla": UNSAFE_LOCK, "Lock.cfg": LOCK_CONFIG };
  const directory = writeDirectory(files);
  await dropPaths(
    page,
    Object.keys(files).map((path) => join(directory, path)),
  );
  await expect(getChoicePrompt(page)).toContainText("Different files are named Lock.tla");
  await expect(getVerdict(page)).toHaveCount(0);
  await getChoicePrompt(page).getByRole("button", { name: "% 3" }).click();
  await expect(getVerdict(page)).toContainText("Violated: Mutex");
});

test("a Toolbox model with an outdated spec copy prompts for a choice", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/session-delivery");
  await chooseDirectory(page, {
    "Lock.tla": UNSAFE_LOCK,
    "Lock.toolbox/Model_1/Lock.tla": SAFE_LOCK,
    "Lock.toolbox/Model_1/MC.tla": createModule("MC", "EXTENDS Lock, TLC"),
    "Lock.toolbox/Model_1/MC.cfg": LOCK_CONFIG,
    "Lock.toolbox/Model_1/MC.out": readFileSync(getSamplePath("no-error.log")),
  });
  await getButton(page, "My Lock.tla").click();
  await expect(getVerdict(page)).toContainText("Violated: Mutex");
  await page.goBack();
  await getButton(page, "The Toolbox's copy").click();
  await expect(getVerdict(page)).toContainText("Holds");
});

test("each of several specs gets its own config and view", async ({ page, openRoute }) => {
  await openRoute("#/session-delivery");
  await chooseDirectory(page, {
    "Lock.tla": UNSAFE_LOCK,
    "Queue.tla": createModule("Queue", "CONSTANT N\nVARIABLE q\nInit == q = N\nNext == q' = q"),
    "Spin.tla": createLock(2, "Spin"),
    "Phones.tla": createModule(
      "Phones",
      'EXTENDS Views\nVARIABLE q\nServer == <<Panel(<<"Queue: ", q>>, <<>>)>>',
    ),
    "Both.cfg": LOCK_CONFIG,
    "Small.cfg": "INIT Init NEXT Next CONSTANT N = 7",
  });
  await expect(getChoicePrompt(page)).toContainText("Which spec is Both.cfg for?");
  await getButton(page, "Lock.tla").click();
  await expect(getVerdict(page)).toContainText("Violated: Mutex");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await chooseScenario(page, "Small (Queue.tla)");
  await expect(page.locator(".stage .server")).toHaveText("Queue: 7");
  await chooseScenario(page, "Spin.tla (no config)");
  await expect(getButton(page, "Fill in a config")).toBeVisible();
});

test("a spec that extends a bundled one with a variable gets no bundled view", async ({
  page,
  openRoute,
}) => {
  const body = String.raw`EXTENDS SessionDelivery
VARIABLE toggled
Start == Init /\ toggled = FALSE
Advance == (Next /\ UNCHANGED toggled) \/ (toggled' = ~toggled /\ UNCHANGED vars)
Untoggled == ~toggled`;
  const config = readBundledFile("SessionDelivery_Memory.cfg")
    .replace("SPECIFICATION Spec", "INIT Start NEXT Advance")
    .replace("ReconnectConverges", "Untoggled");
  await openRoute("#/homies");
  await openFiles(page, [
    createTextFile("SessionDelivery.tla", readBundledFile("SessionDelivery.tla")),
    createTextFile("Toggle.tla", createModule("Toggle", body)),
    createTextFile("Mine.cfg", config),
  ]);
  await expect(getVerdict(page)).toContainText("Violated: Untoggled");
  await expect(getStepDescription(page)).toContainText("toggled becomes TRUE");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a config opened before its spec is retained until the spec is opened", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/session-delivery");
  await expect(getStepDescription(page)).toContainText("4 of 4");
  await openFiles(page, createTextFile("Small.cfg", LOCK_CONFIG));
  await page.locator(".notice.project-prompt").waitFor();
  await page.reload();
  await expect(getChoicePrompt(page)).toContainText("There is no spec for Small.cfg yet");
  await openFiles(page, createTextFile("Lock.tla", UNSAFE_LOCK));
  await expect(getVerdict(page)).toContainText("Violated: Mutex");
});

test("a log of an unknown spec opens unchecked, regardless of the current project", async ({
  page,
  openRoute,
}) => {
  const createLog = (...states) =>
    createTextFile(
      "other.log",
      `Error: Invariant Other is violated.\nError: The behavior up to this point is:\n${states
        .map(
          (state, index) =>
            `State ${index + 1}: <${index ? "Go" : "Initial predicate"}>\n${state}\n\n`,
        )
        .join("")}`,
    );
  const twoVariableLog = createLog("/\\ pc = 0\n/\\ x = 0", "/\\ pc = 1\n/\\ x = 5");
  await openRoute("#/session-delivery/SessionDelivery_Memory?panel=spec");
  await getButton(page, "Edit").click();
  await replaceInEditor(page, 'Mode = "holdings"', "FALSE");
  await expect(getVerdict(page)).toContainText("Edited");
  await openFiles(page, twoVariableLog);
  await expect(getVerdict(page)).toContainText("Unchecked");
  for (const log of [twoVariableLog, createLog('pc = "a"', 'pc = "b"')]) {
    await openRoute("#/session-delivery");
    await openFiles(page, [
      createTextFile("Lock.tla", UNSAFE_LOCK),
      createTextFile("Lock.cfg", LOCK_CONFIG),
    ]);
    await expect(getVerdict(page)).toContainText("Violated: Mutex");
    await openFiles(page, log);
    await expect(getVerdict(page)).toContainText("Unchecked");
    await expect(getStepDescription(page)).toContainText("2 of 2");
  }
});

test("a log's bundled spec stays open after a config edit and a change of design", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/homies?panel=config");
  await openFiles(page, getSamplePath("bundled/SessionDelivery_Memory.log"));
  await page.locator("#constant-MaxWrites").fill("1");
  const previousUrl = page.url();
  await page.keyboard.press("Enter");
  await expect(page).not.toHaveURL(previousUrl);
  await expect(getVerdict(page)).toContainText("in this tab");
  await page.getByTitle("Design", { exact: true }).click();
  await page.getByRole("link", { name: "Declare holdings" }).click();
  await expect(getVerdict(page)).toContainText("Holds");
  await expect(page.locator("#constant-MaxWrites")).toHaveValue("1");
});

test("the editor stays usable after a parse error in the spec of an imported log", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/homies");
  await openFiles(page, getSamplePath("bundled/SessionDelivery_Memory.log"));
  await expect(getStepDescription(page)).toContainText("4 of 4");
  await openPanel(page, "Spec");
  await getButton(page, "Edit").click();
  await replaceInEditor(page, 'Mode = "holdings"', "Nope (");
  await expect(page.getByRole("alert")).toContainText("SessionDelivery.tla:");
  await page.reload();
  await getButton(page, "Edit").click();
  await replaceInEditor(page, "Nope (", "FALSE");
  await expect(getStepDescription(page)).toContainText("4 of 4. The phone reconnects");
});

test("the editor stays usable after an edit that makes the project fail to load", async ({
  page,
  openRoute,
}) => {
  const names = ["SessionDelivery.tla", "SessionDelivery_Memory.cfg", "catalogue.json"];
  await openRoute("#/homies?panel=spec");
  await openFiles(
    page,
    names.map((name) => createTextFile(name, readBundledFile(name))),
  );
  await expect(getStepDescription(page)).toContainText("4 of 4");
  await page.getByLabel("File", { exact: true }).selectOption("catalogue.json");
  await getButton(page, "Edit").click();
  await replaceInEditor(page, '"version"', "broken");
  await expect(page.getByRole("alert")).toContainText("catalogue.json is not valid");
  await replaceInEditor(page, "broken", '"version"');
  await expect(getStepDescription(page)).toContainText("4 of 4");
});

const ALGORITHM = createModule(
  "Flag",
  String.raw`EXTENDS Naturals
(* --algorithm Flag {
  variables x = 0;
  { Set: x := 1; }
} *)
\* BEGIN TRANSLATION
VARIABLES x, pc
Init == x = 0 /\ pc = "Set"
Set == pc = "Set" /\ x' = 1 /\ pc' = "Done"
Next == Set \/ (pc = "Done" /\ UNCHANGED <<x, pc>>)
\* END TRANSLATION
Small == x < 2`,
);
const ALGORITHM_CONFIG = createTextFile("Flag.cfg", "INIT Init NEXT Next INVARIANT Small");

test("an edited PlusCal algorithm has no verdict until it matches its translation", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/homies?panel=spec");
  await openFiles(page, [createTextFile("Flag.tla", ALGORITHM), ALGORITHM_CONFIG]);
  await expect(getVerdict(page)).toContainText("Holds");
  await getButton(page, "Edit").click();
  await replaceInEditor(page, "x := 1;", "skip;");
  await expect(page.getByRole("alert")).toContainText("translation");
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("translation");
  await expect(getVerdict(page)).toContainText("no verdict");
  await getButton(page, "Edit").click();
  await replaceInEditor(page, "skip;", "x := 1;");
  await expect(getVerdict(page)).toContainText("Holds");
});

test("a dropped spec with a stale translation or a Java override has no verdict", async ({
  page,
  openRoute,
}) => {
  const staleSpec = createTextFile("Flag.tla", ALGORITHM.replace("x := 1;", "x := 5;"));
  // `header` has the checksum of the unmodified `ALGORITHM`. The checksum mismatch is the only
  // evidence that `shortenedText` lacks a statement.
  const header = String.raw`BEGIN TRANSLATION (chksum(pcal) = "de4cc456" /\ chksum(tla) \in STRING)`;
  const shortenedText = ALGORITHM.replace("x := 1;", "skip;").replace("BEGIN TRANSLATION", header);
  for (const [files, message] of [
    [[staleSpec], "translation"],
    [[createTextFile("Flag.tla", shortenedText)], "changed since its translation"],
    [[createTextFile("Flag.tla", ALGORITHM), createTextFile("Flag.class", "")], "Flag.class"],
  ]) {
    await openRoute("#/session-delivery");
    await openFiles(page, [...files, ALGORITHM_CONFIG]);
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(getVerdict(page)).toContainText("no verdict");
  }
});
