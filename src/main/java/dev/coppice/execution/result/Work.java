package dev.coppice.execution.result;

import dev.coppice.session.Session;

/** What a job does. It checks its own permissions, through the session. */
public interface Work {

    Outcome run(Session session, ChildJobs children);
}
