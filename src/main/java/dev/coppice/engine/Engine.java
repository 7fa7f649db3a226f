package dev.coppice.engine;

import dev.coppice.common.Progress;
import dev.coppice.metadata.FileGroup;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import java.util.List;
import java.util.function.Function;

/** Runs typed plans. It knows nothing of the catalog, of users or of pruning. */
public interface Engine {

    /**
     * Starts a plan. Here and while its rows are read, a failure is a {@code CoppiceException} in BigQuery's words.
     *
     * @param inputs the files to read for each scan, perhaps none; the engine still applies the scan's filters
     */
    Execution run(Rel plan, Function<Scan, List<FileGroup>> inputs, Progress progress);

    /** The same for a reader to whom only an ORDER BY's order matters, and not that of the files. It may be faster. */
    default Execution runInAnyOrder(Rel plan, Function<Scan, List<FileGroup>> inputs, Progress progress) {
        return run(plan, inputs, progress);
    }
}
