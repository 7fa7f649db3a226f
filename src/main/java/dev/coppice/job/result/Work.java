package dev.coppice.job.result;

import dev.coppice.job.session.Session;

/** What a job does. It checks its own permissions, through the session. */
public interface Work {

    Outcome run(Session session, ChildJobs children);
}
