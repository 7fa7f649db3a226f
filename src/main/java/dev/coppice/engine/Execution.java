package dev.coppice.engine;

import dev.coppice.common.id.TableId;
import dev.coppice.vector.RowStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Streams a running plan's rows, in the order of the plan's columns, and gives a profile of its steps. */
public interface Execution extends RowStream {

    /**
     * One operator's work, in words of our own: "Read", "Join", "Aggregate" and so on.
     *
     * @param tables the one that it reads, or several if they share the files
     */
    record Step(String name, List<TableId> tables, long rows, Duration time, List<Step> inputs) {}

    /** Holds what the engine measured. Few are ever looked at, so each is worked out only then. */
    interface Profile {
        Profile NONE = Optional::empty;

        /** With all that fed it. */
        Optional<Step> lastStep();
    }

    /** It is empty until the last row has been read. */
    Profile profile();
}
