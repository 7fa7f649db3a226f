package dev.coppice.execution.script;

import dev.coppice.common.id.ResourceId;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.result.PreparedStatement;
import dev.coppice.history.Effect;
import dev.coppice.history.Report;
import dev.coppice.history.ScriptPlace;
import dev.coppice.session.Notes;
import dev.coppice.sql.parse.Span;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.script.Step;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/** Estimates statements, and follows a script as far as it can without reading rows. Its notes say what it left out. */
final class DryRun implements ExecutionMode {
    /** A dry run reads no files, so it cannot know the columns that these have given to a table. */
    private static final Set<String> SHAPED_BY_FILES = Set.of("LOAD_DATA", "CREATE_EXTERNAL_TABLE");

    private final Notes notes;
    private final Set<ResourceId> changedTables = new HashSet<>();

    /** Unwinds the script from the first step whose effect only a run could tell. */
    static final class Stop extends RuntimeException {
        private Stop() {
            super(null, null, false, false);
        }
    }

    DryRun(Notes notes) {
        this.notes = notes;
    }

    @Override
    public void announce(String statementType) {}

    @Override
    public Outcome execute(PreparedStatement statement) {
        return statement.estimate();
    }

    @Override
    public Outcome executeChild(ScriptPlace place, Supplier<PreparedStatement> statement) {
        Outcome outcome = statement.get().estimate();
        noteUnwrittenRows(outcome.report());
        return outcome;
    }

    private void noteUnwrittenRows(Report report) {
        if (report.referencedTables().stream().anyMatch(changedTables::contains)) {
            notes.add(
                    "The script reads tables that it changes first. The estimate counts only the rows that they hold now.");
        }
        Effect effect = report.effect();
        if (effect != null
                && (effect.operation() == Effect.Operation.WRITE
                        || report.statementType().endsWith("AS_SELECT"))) {
            changedTables.add(effect.target());
        }
    }

    /** Even a subquery that reads no table may take long. */
    @Override
    public boolean needsChild(Expr value, Rel plan) {
        return value.contains(Expr.Subquery.class::isInstance);
    }

    @Override
    public void beforeStep(Step next, Report last) {
        if (SHAPED_BY_FILES.contains(last.statementType())) {
            requireRun(next.span());
        }
    }

    @Override
    public void requireRun(Span place) {
        notes.add("What the script does from line " + place.position().line()
                + " on is known only when it runs, so the check and the estimate stop there.");
        throw new Stop();
    }
}
