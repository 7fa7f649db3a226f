package dev.coppice.console.transfer;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.coppice.common.Names;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Consent;
import dev.coppice.console.DestinationForm;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Overwrite;
import dev.coppice.console.Visitor;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.result.JobResults;
import dev.coppice.execution.write.Destination;
import dev.coppice.history.JobId;
import dev.coppice.job.Job;
import dev.coppice.job.Jobs;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** Keeping a query's rows as a table, without running it again, or its text as a view. */
@Controller
@RequestMapping(Links.JOB)
class SaveResultsController {
    private final Jobs jobs;
    private final JobResults results;
    private final Cache<Attempt, Job> attempts =
            Caffeine.newBuilder().maximumSize(100).build();

    private record Attempt(String user, UUID dialog, Destination destination) {}

    SaveResultsController(Jobs jobs, JobResults results) {
        this.jobs = jobs;
        this.results = results;
    }

    @GetMapping("/save-table")
    String nameTable(JobId id, Model model) {
        model.addAttribute("job", id).addAttribute("dialog", UUID.randomUUID());
        return "dialogs/save-table";
    }

    /** A second try from one dialog, after an answer was lost, follows the first one's job rather than append again. */
    @PostMapping("/save-table")
    Notice saveTable(
            Visitor visitor, JobId id, DestinationForm form, @RequestParam @Nullable UUID dialog, Consent consent) {
        Destination destination = form.destination();
        Attempt attempt =
                new Attempt(visitor.user().identity(), dialog == null ? UUID.randomUUID() : dialog, destination);
        Job earlier = attempts.getIfPresent(attempt);
        if (earlier != null && earlier.record().failure() == null) {
            return Notice.following(earlier);
        }
        TableId rows =
                results.asTable(visitor.user(), jobs.get(visitor.user(), id).rows());
        Overwrite.of(visitor, destination).ifPresent(overwrite -> overwrite.require(consent));
        QueryRequest request =
                QueryRequest.of("SELECT * FROM " + Names.quote(rows.toString())).withDestination(destination);
        Job job = jobs.query(visitor.jobOptions(), request);
        attempts.put(attempt, job);
        return Notice.following(job);
    }

    @GetMapping("/save-view")
    String nameView(Visitor visitor, JobId id, Model model) {
        model.addAttribute(
                "sql", jobs.get(visitor.user(), id).record().submission().text());
        return "dialogs/save-view";
    }
}
