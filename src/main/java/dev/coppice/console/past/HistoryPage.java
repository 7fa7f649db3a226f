package dev.coppice.console.past;

import com.google.common.collect.EvictingQueue;
import dev.coppice.catalog.version.Timeline;
import dev.coppice.console.Formats;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableVersion;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Holds one page of a table's History tab. Pages go by time, so that they stand still while the table changes, and none
 * looks further back than its own last line.
 *
 * @param newer where the page before it starts; null on the first
 * @param older where the next starts; null on the last
 */
public record HistoryPage(
        Timeline timeline,
        List<HistoryLine> lines,
        @Nullable Instant newer,
        @Nullable Instant older) {
    static final int SIZE = 50;

    /** @param from the page starts with the last change up to this moment. If there is none, it has the oldest changes. */
    public static HistoryPage of(Timeline timeline, @Nullable Instant from) {
        Table present = timeline.latest().table();
        PartitionRows partitions = new PartitionRows(present);
        // This page, and the one before it.
        Queue<HistoryLine> recent = EvictingQueue.create(2 * SIZE);
        String name = present.id().table();
        Instant older = null;
        int shown = 0;
        for (Iterator<Timeline.Step> steps = timeline.steps().iterator(); steps.hasNext(); ) {
            Timeline.Step step = steps.next();
            if (shown == SIZE) {
                older = step.revision().time();
                break;
            }
            TableVersion former = step.revision().former();
            String formerName = former == null ? name : former.table().id().table();
            recent.add(new HistoryLine(step, formerName, name, partitions.undo(step)));
            name = formerName;
            if (from == null || !step.revision().time().isAfter(from)) {
                shown++;
            }
        }
        List<HistoryLine> seen = List.copyOf(recent);
        int start = Math.max(0, seen.size() - (shown == 0 ? SIZE : shown));
        Instant newer = start == 0
                ? null
                : seen.get(Math.max(0, start - SIZE)).revision().time();
        return new HistoryPage(timeline, seen.subList(start, seen.size()), newer, older);
    }

    /** The oldest change, if it is on this page and the version that it found has no line of its own. */
    public @Nullable HistoryLine oldest() {
        HistoryLine last = older != null || lines.isEmpty() ? null : lines.get(lines.size() - 1);
        return last != null && last.step().before() != null ? last : null;
    }

    /** Ends the sentence that says from when the table can be read. */
    public String reason(Dataset dataset) {
        if (timeline.earliest().equals(timeline.windowStart())) {
            return "since its dataset's time travel window is " + Formats.lifetime(dataset.timeTravelWindow());
        }
        boolean whole = timeline.history()
                .oldest()
                .filter(revision -> revision.kind() == Revision.Kind.CREATE)
                .isPresent();
        return whole
                ? "when it was created. A version stays for " + Formats.lifetime(dataset.timeTravelWindow())
                        + " after the next has replaced it"
                : "since nothing older is kept: it was erased, gave way to the server's disk budget, or was never recorded";
    }
}
