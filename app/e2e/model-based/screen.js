// Reads the page's rendered state from the DOM, without side effects.

/** @typedef {Awaited<ReturnType<typeof readScreen>>} Screen */

/** @param {import("@playwright/test").Frame} frame */
export const readScreen = (frame) =>
  frame.evaluate(() => {
    /** @param {string} selector @param {ParentNode} [scope] */
    const readTexts = (selector, scope = document) =>
      [...scope.querySelectorAll(selector)].map((element) => element.textContent?.trim() ?? "");
    /** @param {string} selector */
    const readText = (selector) => readTexts(selector).join(" | ");
    /** @param {Element | null} column */
    const getStep = (column) => Number(column?.getAttribute("aria-label")?.match(/\d+/) ?? 0);
    /** @param {Element} element */
    const getGridColumn = (element) => getComputedStyle(element).gridColumnStart;
    const loopHead = document.querySelector(".timeline .loop-arrow.head");
    const loopColumn = [...document.querySelectorAll(".timeline .column")].find(
      (column) => loopHead && getGridColumn(column) === getGridColumn(loopHead),
    );
    const footerCells = [...document.querySelectorAll(".results tfoot td")];
    const statedBounds = readTexts(".results .column-bounds");
    const editorContent = /** @type {any} */ (document.querySelector(".cm-content"));
    return {
      /** The state that both a reload and a share link must restore. */
      content: {
        verdict: readText("main .scenario-header .verdict > .chip:first-child"),
        verdictNames: readTexts("main .scenario-header .verdict > code"),
        step: getStep(document.querySelector(".column[aria-current]")),
        stepDescription: readText("main .step-description"),
        stage: readText("main .stage"),
        timeline: readText(
          ".timeline :is(.lane-title, .lane-step, .ribbon-segment, .pinned-value)",
        ),
        /** The first step that repeats, or 0 if the trace does not end in a cycle. */
        firstRepeatedStep: getStep(loopColumn ?? null),
        annotatedSteps: [...document.querySelectorAll(".column.annotated")].map(getStep),
        notes: readTexts("main p.note"),
        panel: readText('.page:not(.presenting) .tabs > [aria-pressed="true"]:not(.width-toggle)'),
        isPresenting: document.querySelector(".presenting") !== null,
        prompt: readText(".notice.project-prompt"),
        tourStep: Number(readText(".tour .panel > .label").match(/\d+/) ?? 0),
        tourFeedback: readText(".tour .feedback"),
        comparisonVerdict: readText(".comparison-verdict"),
        results: [...document.querySelectorAll(".results tr[data-name]")].flatMap((row) =>
          readTexts("td", row).map((text, columnIndex) => ({
            invariant: row.getAttribute("data-name") ?? "",
            columnIndex,
            bounds: readTexts("code", footerCells[columnIndex]).join(""),
            statedBounds: statedBounds[columnIndex] ?? "",
            text,
          })),
        ),
      },
      title: readText("h1"),
      stepCount: readTexts(".timeline .column").length,
      /**
       * The label that states the origin of the displayed trace. Undefined if the trace is the
       * check's counterexample.
       */
      provenance: readText("main .scenario-header .verdict").match(/shown below: .*/i)?.[0],
      scenario: readText("#scenario-menu [aria-current] code").split(" ·")[0],
      errors: readTexts("main [role=alert]"),
      editor: editorContent && {
        fileName: editorContent.getAttribute("aria-label").split("/").at(-1),
        text: String(editorContent.cmTile.root.view.state.doc),
      },
      hash: location.hash,
      historyKey: String(/** @type {any} */ (window).navigation.currentEntry.key),
      /** The browser state that persists across a reload, excluding the URL. */
      storage: {
        local: { ...localStorage },
        session: { ...sessionStorage },
        history: history.state,
      },
    };
  });
