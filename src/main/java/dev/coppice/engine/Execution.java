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

    /** The last step and all that fed it. It is known once the last row has been read, if the engine measured it. */
    Optional<Step> profile();
}
