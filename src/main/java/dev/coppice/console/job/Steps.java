package dev.coppice.console.job;

import dev.coppice.engine.Execution;
import java.util.List;
import java.util.stream.Stream;

/** A query's steps, for the Execution details and the Execution graph. */
record Steps(Execution.Step last) {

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
