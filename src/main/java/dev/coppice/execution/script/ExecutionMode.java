package dev.coppice.execution.script;

import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.result.PreparedStatement;
import dev.coppice.history.Report;
import dev.coppice.history.ScriptPlace;
import dev.coppice.sql.parse.Span;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.script.Step;
import java.util.function.Supplier;

/** Settles all that differs between running a job's text and checking it. It is chosen once, for the whole text. */
interface ExecutionMode {
    /** Tells what kind of statement the job is, before it is carried out. */
    void announce(String statementType);

    /** Carries out a statement that is the job itself. */
    Outcome execute(PreparedStatement statement);

    /** Prepares and carries out a statement of a script. */
    Outcome executeChild(ScriptPlace place, Supplier<PreparedStatement> statement);

    /** Whether a script's expression is evaluated as a statement of its own, which is billed. */
    boolean needsChild(Expr value, Rel plan);

    /** Comes before each step, with the report of the last statement. It may end a dry run. */
    void beforeStep(Step next, Report last);

    /** Comes before whatever only a run can do, and ends a dry run there. */
    void requireRun(Span place);
}
