package dev.coppice.session;

import dev.coppice.catalog.version.Timeline.Step;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.RowChanges;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableVersion;
import dev.coppice.sql.analysis.scope.ChangeRequest.Kind;
import dev.coppice.sql.analysis.scope.ChangedRows;
import dev.coppice.sql.analysis.scope.ChangedRows.Era;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Sorts the files of a table's commits into as few eras as can read them. It must be told of every step, newest first. */
final class Eras {
    private final Kind kind;
    private final Lineage lineage;
    private final List<Era> eras = new ArrayList<>();

    /** @param latest the version after the first step, whose columns are shown */
    Eras(Kind kind, TableVersion latest) {
        this.kind = kind;
        this.lineage = new Lineage(latest.table().schema());
        eras.add(new Era(latest.readable(), lineage.sources()));
    }

    ChangedRows result() {
        return new ChangedRows(lineage.shown(), List.copyOf(eras));
    }

    /** Takes the rows that the step changed, as far as the function shows them. */
    void take(Step step) {
        Revision revision = step.revision();
        RowChanges rows = revision.rows();
        Instant time = revision.time();
        Era after = current();
        rows.inserted().forEach(file -> after.inserted().put(file, time));
        if (kind != Kind.APPENDS || rows.insertedRows() > DataFile.rowsIn(rows.inserted())) {
            rows.edits().forEach(file -> after.edits().put(file, time));
            after.edited().addAll(rows.edited());
        }
        boolean showsDeleted = switch (kind) {
            case APPENDS -> false;
            case CHANGES -> revision.kind() != Revision.Kind.EXPIRE && revision.kind() != Revision.Kind.REPLACE;
            case VERSION_CHANGES -> true;
        };
        boolean deletes = showsDeleted && !rows.deleted().isEmpty();
        goBack(step, deletes && kind == Kind.VERSION_CHANGES);
        if (deletes) {
            rows.deleted().forEach(file -> current().deleted().put(file, time));
        }
    }

    /** Takes none of its rows. */
    void pass(Step step) {
        goBack(step, false);
    }

    private void goBack(Step step, boolean showsAllColumns) {
        TableVersion before = step.before();
        if (step.revision().former() == null
                || before == null
                || !before.table().definition().hasFiles()) {
            return;
        }
        // A deleted table comes back as it was.
        boolean keepsIds = step.keepsColumnIds() || step.after() == null;
        lineage.goBackTo(before.table().schema(), keepsIds);
        if (showsAllColumns) {
            lineage.showAll();
        }
        Map<Integer, Column> sources = lineage.sources();
        // The files of an undone future may have a column that their version had dropped, and in another type.
        if (!keepsIds
                || showsAllColumns
                || step.revision().kind() == Revision.Kind.RESTORE
                || !canRead(current(), before.table(), sources)) {
            eras.add(new Era(before.readable(), sources));
        }
    }

    /** A file that lacks a column gives NULL for it, but footers and partitions prune only in their own types and scheme. */
    private static boolean canRead(Era era, Table earlier, Map<Integer, Column> sources) {
        return Objects.equals(
                        era.table().layout().partitioning(), earlier.layout().partitioning())
                && sources.entrySet().stream().allMatch(source -> {
                    Column read = era.sources().get(source.getKey());
                    return read != null && read.type().equals(source.getValue().type());
                });
    }

    private Era current() {
        return eras.get(eras.size() - 1);
    }
}
