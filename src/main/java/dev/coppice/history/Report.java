package dev.coppice.history;

import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gathers what a finished statement or job cost, read and changed.
 *
 * @param statementType as BigQuery spells it: SELECT, CREATE_TABLE_AS_SELECT, SCRIPT; empty where there is no SQL
 * @param notes sentences for the user, such as that BigQuery would have refused the job
 * @param placement null if no engine ran, and in records from before there were two
 */
public record Report(
        String statementType,
        Figures figures,
        boolean cacheHit,
        List<TableId> referencedTables,
        @Nullable Effect effect,
        @Nullable RowCounts rowCounts,
        @Nullable Transferred transferred,
        List<String> notes,
        @Nullable Placement placement) {

    public static final Report NONE = of("");

    public static Report of(String statementType) {
        return new Report(statementType, Figures.NONE, false, List.of(), null, null, null, List.of(), null);
    }

    public Report withFigures(Figures changed) {
        return new Report(
                statementType, changed, cacheHit, referencedTables, effect, rowCounts, transferred, notes, placement);
    }

    public Report asCacheHit() {
        return new Report(
                statementType, Figures.NONE, true, referencedTables, effect, rowCounts, transferred, notes, placement);
    }

    public Report withReferencedTables(List<TableId> tables) {
        return new Report(
                statementType,
                figures,
                cacheHit,
                List.copyOf(tables),
                effect,
                rowCounts,
                transferred,
                notes,
                placement);
    }

    public Report withEffect(Effect.Operation operation, ResourceId target) {
        return withEffect(new Effect(operation, target, null, null, null));
    }

    public Report withEffect(Effect changed) {
        return new Report(
                statementType, figures, cacheHit, referencedTables, changed, rowCounts, transferred, notes, placement);
    }

    public Report withRowCounts(RowCounts counts) {
        return new Report(
                statementType, figures, cacheHit, referencedTables, effect, counts, transferred, notes, placement);
    }

    public Report withTransferred(Transferred moved) {
        return new Report(
                statementType, figures, cacheHit, referencedTables, effect, rowCounts, moved, notes, placement);
    }

    public Report withPlacement(@Nullable Placement where) {
        return new Report(
                statementType, figures, cacheHit, referencedTables, effect, rowCounts, transferred, notes, where);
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
                List.copyOf(changed),
                placement);
    }
}
