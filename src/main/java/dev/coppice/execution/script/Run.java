package dev.coppice.execution.script;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.execution.ScriptOptions;
import dev.coppice.execution.result.ChildJobs;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.result.PreparedStatement;
import dev.coppice.history.Report;
import dev.coppice.history.ScriptPlace;
import dev.coppice.session.Session;
import dev.coppice.sql.parse.Span;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.script.Step;
import java.time.Duration;
import java.util.function.Supplier;

/** Runs statements. Those of a script are child jobs, each within the script's limits. */
record Run(Session session, ChildJobs children, ScriptOptions options) implements ExecutionMode {
    @Override
    public void announce(String statementType) {
        children.announce(statementType);
    }

    @Override
    public Outcome execute(PreparedStatement statement) {
        return statement.run();
    }

    @Override
    public Outcome executeChild(ScriptPlace place, Supplier<PreparedStatement> statement) {
        return children.run(place, () -> withinLimits(() -> statement.get().run()));
    }

    private Outcome withinLimits(Supplier<Outcome> statement) {
        if (options.statementByteBudget() != null) {
            session.billing().limitStatement(options.statementByteBudget());
        }
        Duration timeout = options.statementTimeout();
        if (timeout == null) {
            return statement.get();
        }
        Progress.Registration alarm = session.progress()
                .stopAfter(
                        timeout,
                        new CoppiceException(
                                Reason.STOPPED,
                                "Job execution was cancelled: A statement timed out after " + timeout.toMillis()
                                        + " ms"));
        try (alarm) {
            return statement.get();
        }
    }

    @Override
    public boolean needsChild(Expr value, Rel plan) {
        return !plan.scans().isEmpty();
    }

    @Override
    public void beforeStep(Step next, Report last) {}

    @Override
    public void requireRun(Span place) {}
}
