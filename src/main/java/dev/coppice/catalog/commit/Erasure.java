package dev.coppice.catalog.commit;

import dev.coppice.catalog.snapshot.DatasetContents;
import dev.coppice.catalog.snapshot.Deletion;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.catalog.version.Log;
import dev.coppice.catalog.version.TableHistory;
import dev.coppice.common.id.TableId;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** Drops what is kept of the past, on request or because it is too old. It changes nothing of the present. */
public record Erasure(Draft draft) {

    public void historyOf(TableId table) {
        draft.rewrite(snapshot -> HistoryRecorder.withHistory(snapshot, table, TableHistory.empty()));
    }

    /** At least this weight of the table's oldest revisions. */
    public void oldestOf(TableId table, long weight) {
        TableHistory rest = draft.snapshot().contents(table.datasetId()).history(table.table());
        for (long left = weight; left > 0 && !rest.isEmpty(); rest = rest.withoutOldest()) {
            left -= rest.oldest().orElseThrow().weight();
        }
        TableHistory kept = rest;
        draft.rewrite(snapshot -> HistoryRecorder.withHistory(snapshot, table, kept));
    }

    public void deletions(Predicate<Deletion> which) {
        draft.rewrite(snapshot -> {
            Log<Deletion> kept = snapshot.deletions();
            for (Log.Entry<Deletion> entry : kept.newestFirst().toList()) {
                kept = which.test(entry.value()) ? kept.without(entry.number()) : kept;
            }
            return snapshot.withDeletions(kept);
        });
    }

    public void all() {
        before(contents -> Instant.MAX);
    }

    /** All that has left its dataset's window. */
    public void pastWindows() {
        before(contents -> draft.now().minus(contents.dataset().timeTravelWindow()));
    }

    /** The changes of all tables, those of this moment too. */
    public void upTo(Instant moment) {
        before(contents -> moment.plusNanos(1));
    }

    private void before(Function<DatasetContents, Instant> cuts) {
        draft.rewrite(snapshot -> {
            Snapshot trimmed = snapshot;
            for (DatasetContents contents : snapshot.allContents()) {
                DatasetContents rest = since(cuts.apply(contents), contents);
                trimmed = rest == contents
                        ? trimmed
                        : trimmed.withContents(contents.dataset().id(), rest);
            }
            Log<Deletion> deletions = snapshot.deletions();
            for (Log.Entry<Deletion> entry : deletions.newestFirst().toList()) {
                Deletion deletion = entry.value();
                Instant cut = cuts.apply(deletion.contents());
                if (deletion.time().isBefore(cut)) {
                    deletions = deletions.without(entry.number());
                } else {
                    DatasetContents rest = since(cut, deletion.contents());
                    deletions = rest == deletion.contents()
                            ? deletions
                            : deletions.with(entry.number(), deletion.with(rest));
                }
            }
            return trimmed.withDeletions(deletions);
        });
    }

    /** The very same contents if they have no earlier revision. */
    private static DatasetContents since(Instant cut, DatasetContents contents) {
        Predicate<TableHistory> due = history ->
                history.oldest().filter(oldest -> oldest.time().isBefore(cut)).isPresent();
        if (contents.histories().values().stream().noneMatch(due)) {
            return contents;
        }
        Map<String, TableHistory> histories = new HashMap<>();
        contents.histories().forEach((name, history) -> {
            TableHistory rest = history;
            while (due.test(rest)) {
                rest = rest.withoutOldest();
            }
            histories.put(name, rest);
        });
        return contents.withHistories(histories);
    }
}
