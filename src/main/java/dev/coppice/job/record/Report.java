package dev.coppice.job.record;

import dev.coppice.model.ResourceId;
import dev.coppice.model.TableId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The statistics of a finished statement or job.
 *
 * @param statementType as BigQuery spells it: SELECT, CREATE_TABLE_AS_SELECT, SCRIPT; empty where there is no SQL
 * @param notes sentences for the user, such as that BigQuery would have refused the job
 */
public record Report(
        String statementType,
        Figures figures,
        boolean cacheHit,
        List<TableId> referencedTables,
        @Nullable Effect effect,
        @Nullable RowCounts rowCounts,
        @Nullable Transferred transferred,
        List<String> notes) {

    public static final Report NONE = of("");

    public static Report of(String statementType) {
        return new Report(statementType, Figures.NONE, false, List.of(), null, null, null, List.of());
    }

    public Report withFigures(Figures changed) {
        return new Report(statementType, changed, cacheHit, referencedTables, effect, rowCounts, transferred, notes);
    }

    public Report asCacheHit() {
        return new Report(statementType, Figures.NONE, true, referencedTables, effect, rowCounts, transferred, notes);
    }

    public Report withReferencedTables(List<TableId> tables) {
        return new Report(statementType, figures, cacheHit, List.copyOf(tables), effect, rowCounts, transferred, notes);
    }

    public Report withEffect(Effect.Operation operation, ResourceId target) {
        Effect changed = new Effect(operation, target);
        return new Report(statementType, figures, cacheHit, referencedTables, changed, rowCounts, transferred, notes);
    }

    public Report withRowCounts(RowCounts counts) {
        return new Report(statementType, figures, cacheHit, referencedTables, effect, counts, transferred, notes);
    }

    public Report withTransferred(Transferred moved) {
        return new Report(statementType, figures, cacheHit, referencedTables, effect, rowCounts, moved, notes);
    }

    public Report withNotes(List<String> changed) {
        return new Report(
                statementType,
                figures,
                cacheHit,
                referencedTables,
                effect,
                rowCounts,
                transferred,
                List.copyOf(changed));
    }
}
