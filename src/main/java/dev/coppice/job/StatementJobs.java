package dev.coppice.job;

import dev.coppice.execution.result.ChildJobs;
import dev.coppice.execution.result.Outcome;
import dev.coppice.history.JobId;
import dev.coppice.history.JobType;
import dev.coppice.history.ScriptPlace;
import dev.coppice.history.Submission;
import dev.coppice.metadata.Permission;
import dev.coppice.session.QueryLabel;
import dev.coppice.session.Session;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the statements of a script, each as a child job. */
final class StatementJobs implements ChildJobs {
    private final JobRegister register;
    private final Job parent;
    private final Map<String, String> labels;
    private final Session session;

    private @Nullable JobId last;

    StatementJobs(JobRegister register, Job parent, Map<String, String> labels, Session session) {
        this.register = register;
        this.labels = labels;
        this.parent = parent;
        this.session = session;
    }

    @Override
    public JobId parent() {
        return parent.record().id();
    }

    @Override
    public void announce(String statementType) {
        parent.announce(statementType);
    }

    @Override
    public @Nullable JobId last() {
        return last;
    }

    @Override
    public Outcome run(ScriptPlace place, Supplier<Outcome> statement) {
        session.access().check(Permission.JOBS_CREATE, session.project());
        Submission script = parent.record().submission();
        JobId id = JobId.random(script.id().project());
        Submission submission = new Submission(
                id,
                script.id().id(),
                script.user(),
                script.owner(),
                JobType.QUERY,
                place.text(),
                script.defaultDataset(),
                QueryLabel.addTo(labels, session.locals().queryLabel()),
                "",
                place,
                script.sessionId());
        Job child = register.add(submission, parent.progress(), false);
        parent.update(parent.record().withAnotherChild());
        session.attributeTo(id);
        TransactionPart part = new TransactionPart();
        JobRegister.Ending ending = register.attempt(child, () -> part.watch(session, statement));
        register.finish(child, ending, part);
        last = id;
        child.join();
        return Objects.requireNonNull(ending.outcome());
    }
}
