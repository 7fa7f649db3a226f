package dev.coppice.console.job;

import com.google.common.base.Strings;
import dev.coppice.common.CoppiceException;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.history.JobFilter;
import dev.coppice.history.JobId;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobState;
import dev.coppice.history.JobType;
import dev.coppice.job.Jobs;
import dev.coppice.workspace.EditorTabs;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;

@Controller
class HistoryController {
    private static final int PAGE_SIZE = 50;

    private final Jobs jobs;
    private final EditorTabs editors;

    enum Scope {
        PERSONAL,
        PROJECT
    }

    enum Status {
        RUNNING,
        SUCCEEDED,
        FAILED
    }

    /** @param before where an older page starts */
    record Form(
            @Nullable Scope scope,
            @Nullable String text,
            @Nullable Status status,
            @Nullable JobType type,
            @Nullable Instant before) {

        JobFilter filter(Visitor visitor) {
            Set<JobState> states =
                    status == Status.RUNNING ? Set.of(JobState.PENDING, JobState.RUNNING) : Set.of(JobState.DONE);
            return new JobFilter(
                    scope == Scope.PROJECT ? null : visitor.user(),
                    null,
                    status == null ? Set.of() : states,
                    type == null ? Set.of() : Set.of(type),
                    status == Status.FAILED,
                    Strings.nullToEmpty(text).strip(),
                    JobFilter.ALL.from(),
                    before == null || before.isAfter(JobFilter.ALL.to()) ? JobFilter.ALL.to() : before);
        }
    }

    HistoryController(Jobs jobs, EditorTabs editors) {
        this.editors = editors;
        this.jobs = jobs;
    }

    @GetMapping("/jobs")
    String history(Visitor visitor, Form form, Model model) {
        Optional<JobRecord> named = named(visitor, form);
        Stream<JobRecord> matching = jobs.list(visitor.user(), visitor.project(), form.filter(visitor))
                .filter(job -> form.status != Status.SUCCEEDED || job.failure() == null)
                .filter(job -> named.filter(same -> same.id().equals(job.id())).isEmpty());
        List<JobRecord> found = Stream.concat(named.filter(job -> form.before == null).stream(), matching)
                .limit(PAGE_SIZE + 1)
                .toList();
        model.addAttribute("words", new JobWords());
        model.addAttribute("jobs", found.subList(0, Math.min(PAGE_SIZE, found.size())));
        model.addAttribute(
                "older", found.size() > PAGE_SIZE ? found.get(PAGE_SIZE).created() : null);
        return "pages/history";
    }

    /** An id finds its job wherever the user may see it: in another project, or among a script's statements. */
    private Optional<JobRecord> named(Visitor visitor, Form form) {
        try {
            return JobId.parse(Strings.nullToEmpty(form.text), visitor.project())
                    .map(id -> jobs.get(visitor.user(), id).record());
        } catch (CoppiceException unknown) {
            return Optional.empty();
        }
    }

    @PostMapping(Links.JOB + "/edit")
    Notice openInEditor(Visitor visitor, JobId id) {
        return Notice.SILENT.opening(Links.editor(editors.create(
                visitor.name(),
                jobs.get(visitor.user(), id).record().submission().text())));
    }
}
