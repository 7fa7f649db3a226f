package dev.coppice.catalog;

import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.commit.Erasure;
import dev.coppice.catalog.version.TableHistory;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Revision;
import java.util.HashMap;
import java.util.Map;

/**
 * Has the tables with the heaviest histories give way first. A stream commits a hundred times a second, and would
 * otherwise push the past of every other table out of memory within hours.
 */
final class Crowding {
    /** A history under this part of the budget is no cause of crowding. */
    private static final int FAIR_SHARE = 20;

    private Crowding() {}

    static void relieve(Draft draft, long excess, long budget) {
        Map<TableId, Long> weights = new HashMap<>();
        draft.snapshot()
                .allContents()
                .forEach(contents -> contents.histories()
                        .forEach((name, history) ->
                                weights.put(contents.dataset().id().table(name), weightOf(history))));
        long level = Math.max(levelThatSheds(excess, weights), budget / FAIR_SHARE);
        weights.forEach((table, weight) -> {
            if (weight > level) {
                new Erasure(draft).oldestOf(table, weight - level);
            }
        });
    }

    private static long weightOf(TableHistory history) {
        return history.newestFirst().mapToLong(Revision::weight).sum();
    }

    /** The highest weight such that cutting all to it sheds so much. */
    private static long levelThatSheds(long excess, Map<TableId, Long> weights) {
        long[] sorted =
                weights.values().stream().mapToLong(Long::longValue).sorted().toArray();
        long heaviest = 0;
        long level = 0;
        for (int count = 1; count <= sorted.length; count++) {
            heaviest += sorted[sorted.length - count];
            level = Math.max(level, (heaviest - excess) / count);
        }
        return level;
    }
}
