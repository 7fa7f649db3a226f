package dev.coppice.execution.script;

import dev.coppice.sql.parse.Syntax;
import org.antlr.v4.runtime.ParserRuleContext;

/** Ends a script's dry run at the first step whose effect only a real run could tell. */
final class DryRunStop extends RuntimeException {
    private final int line;

    DryRunStop(ParserRuleContext node) {
        super(null, null, false, false);
        this.line = Syntax.position(node).line();
    }

    String note() {
        return "What the script does from line " + line
                + " on is known only when it runs, so the check and the estimate stop there.";
    }
}
