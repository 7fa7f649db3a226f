package dev.coppice.execution.script;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.ScriptOptions;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.result.PreparedStatement;
import dev.coppice.history.Placement;
import dev.coppice.history.Report;
import dev.coppice.history.ScriptPlace;
import dev.coppice.session.Session;
import dev.coppice.sql.parse.Span;
import dev.coppice.sql.script.Step;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What lasts for the whole of one job's text: its child jobs, its limits and its system variables. */
final class ScriptState {
    static final String SCRIPT = "SCRIPT";

    private static final int MAX_STEPS = 1_000_000;
    /** Calls, EXECUTE IMMEDIATE and blocks together. It keeps the interpreter within the thread's stack. */
    private static final int MAX_DEPTH = 250;

    private final Session session;
    private final ExecutionMode mode;
    private final ScriptOptions options;
    private final SystemVariables variables;
    private final TransactionControl transactions;
    private final CallStack calls = new CallStack();
    private final Set<TableId> referencedTables = new LinkedHashSet<>();

    private Outcome last = Outcome.of(Report.NONE);
    private @Nullable Outcome firstSelect;

    /** That of its last statement on Spark, or else of its last that ran anywhere. */
    private @Nullable Placement placement;

    private int steps;
    private int depth;

    ScriptState(Session session, ExecutionMode mode, SystemVariables variables, ScriptOptions options) {
        this.session = session;
        this.mode = mode;
        this.options = options;
        this.variables = variables;
        this.transactions = new TransactionControl(session);
    }

    Session session() {
        return session;
    }

    ExecutionMode mode() {
        return mode;
    }

    TransactionControl transactions() {
        return transactions;
    }

    CallStack calls() {
        return calls;
    }

    SystemVariables variables() {
        return variables;
    }

    /** Runs a statement as a child job, and adds its cost to the script's. */
    Outcome child(ScriptPlace.Kind kind, Span span, Supplier<PreparedStatement> statement) {
        Outcome outcome = mode.executeChild(calls.place(kind, span), statement);
        variables.addChildJob(outcome.report());
        referencedTables.addAll(outcome.report().referencedTables());
        Placement ran = outcome.report().placement();
        if (ran != null && (ran.isSpark() || placement == null || !placement.isSpark())) {
            placement = ran;
        }
        return outcome;
    }

    void beforeStep(Step next) {
        mode.beforeStep(next, last.report());
    }

    /** Runs a child job whose result is the script's, unless another follows. */
    void statement(Step step, Supplier<PreparedStatement> statement) {
        last = child(ScriptPlace.Kind.STATEMENT, step.span(), statement);
        session.locals().setRowCount(last.report().rowCounts());
        if (firstSelect == null && options.keyResult() == ScriptOptions.KeyResult.FIRST_SELECT && isSelect(last)) {
            firstSelect = last;
        }
    }

    private static boolean isSelect(Outcome outcome) {
        return outcome.report().statementType().equals("SELECT");
    }

    Outcome outcome() {
        Report report = Report.of(SCRIPT)
                .withFigures(variables.figures())
                .withPlacement(placement)
                .withReferencedTables(List.copyOf(referencedTables));
        Outcome key = firstSelect == null ? last : firstSelect;
        return isSelect(key) ? key.withReport(report) : Outcome.of(report);
    }

    /** Counts a statement or a turn of a loop. */
    void step() {
        session.progress().check();
        if (++steps > MAX_STEPS) {
            throw new CoppiceException(
                    Reason.RESOURCES_EXCEEDED,
                    "The script ran more than " + MAX_STEPS + " statements and turns of loops");
        }
    }

    <T> T nested(Supplier<T> work) {
        try {
            if (++depth > MAX_DEPTH) {
                throw CoppiceException.invalidQuery(
                        "The script's calls and blocks are nested more than " + MAX_DEPTH + " deep");
            }
            return work.get();
        } finally {
            depth--;
        }
    }
}
