import type { DetailedHTMLProps, HTMLAttributes } from "react";
import type { DivergeTraceAttributes } from "./index.js";

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "diverge-trace": DetailedHTMLProps<HTMLAttributes<HTMLElement>, HTMLElement> &
        DivergeTraceAttributes;
    }
  }
}
