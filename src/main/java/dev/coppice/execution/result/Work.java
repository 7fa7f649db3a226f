package dev.coppice.execution.result;

import dev.coppice.session.Session;

/** Does what a job was started for, in the job's session. It checks its own permissions, through the session. */
public interface Work {

    Outcome run(Session session, ChildJobs children);
}
