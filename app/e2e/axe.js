// Runs axe's accessibility rules on a page.
import { AxeBuilder } from "@axe-core/playwright";

/**
 * Returns the violations within `selector`. The site has no frames, so legacy mode applies the same
 * rules without opening a second page. `resultTypes` omits only the details of the passing nodes.
 * @param {import("@playwright/test").Page} page
 * @param {string} [selector]
 */
export async function listAxeViolations(page, selector) {
  const builder = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
  return (await (selector ? builder.include(selector) : builder).analyze()).violations;
}
