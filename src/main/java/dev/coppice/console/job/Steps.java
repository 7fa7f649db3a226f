package dev.coppice.console.job;

import dev.coppice.common.id.TableId;
import dev.coppice.engine.Execution;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A query's steps, for the Execution details and the Execution graph.
 *
 * @param referenced the tables that the query names, which leave out those that it makes on the way
 */
record Steps(Execution.Step last, List<TableId> referenced) {

    /** What a step reads, if anything. */
    public String tablesOf(Execution.Step step) {
        return step.tables().stream()
                .filter(referenced::contains)
                .map(this::nameOf)
                .collect(Collectors.joining(" or "));
    }

    /** As short as still tells it from the others. */
    public String nameOf(TableId table) {
        boolean hasNamesake =
                referenced.stream().anyMatch(other -> other.table().equals(table.table()) && !other.equals(table));
        return hasNamesake ? table.toString() : table.table();
    }

    /** In the order in which rows pass through them. */
    public List<Execution.Step> inOrder() {
        return upTo(last).toList();
    }

    public long rowsIn(Execution.Step step) {
        return step.inputs().stream().mapToLong(Execution.Step::rows).sum();
    }

    /** The step's part of the longest step's time. */
    public double share(Execution.Step step) {
        return (double) step.time().toNanos()
                / upTo(last).mapToLong(each -> each.time().toNanos() + 1).max().orElseThrow();
    }

    private static Stream<Execution.Step> upTo(Execution.Step step) {
        return Stream.concat(step.inputs().stream().flatMap(Steps::upTo), Stream.of(step));
    }
}
