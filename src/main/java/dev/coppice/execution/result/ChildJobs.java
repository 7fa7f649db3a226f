package dev.coppice.execution.result;

import dev.coppice.history.JobId;
import dev.coppice.history.ScriptPlace;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Records each statement of a script as a job of its own. */
public interface ChildJobs {

    JobId parent();

    /** Puts the parent's statement type on its record, as soon as that is known. */
    void announce(String statementType);

    /** The statement that ran last, if one has. */
    @Nullable
    JobId last();

    /** Runs the statement on this thread. Its failure is recorded, and thrown on. */
    Outcome run(ScriptPlace place, Supplier<Outcome> statement);
}
