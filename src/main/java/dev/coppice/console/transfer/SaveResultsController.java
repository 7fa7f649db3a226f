package dev.coppice.console.transfer;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.id.TableId;
import dev.coppice.console.DestinationForm;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.execution.QueryRequest;
import dev.coppice.history.JobId;
import dev.coppice.job.Job;
import dev.coppice.job.Jobs;
import java.util.Optional;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;

/** Keeping a query's rows as a table, without running it again, or its text as a view. */
@Controller
@RequestMapping(Links.JOB)
class SaveResultsController {
    private final Jobs jobs;

    SaveResultsController(Jobs jobs) {
        this.jobs = jobs;
    }

    @GetMapping("/save-table")
    String nameTable(JobId id, Model model) {
        model.addAttribute("job", id);
        return "dialogs/save-table";
    }

    @PostMapping("/save-table")
    Notice saveTable(Visitor visitor, JobId id, DestinationForm form) {
        QueryRequest request = QueryRequest.of("SELECT * FROM "
                        + Names.quote(resultOf(jobs.get(visitor.user(), id)).toString()))
                .withDestination(form.destination());
        return Notice.following(jobs.query(visitor.jobOptions(), request));
    }

    @GetMapping("/save-view")
    String nameView(Visitor visitor, JobId id, Model model) {
        model.addAttribute(
                "sql", jobs.get(visitor.user(), id).record().submission().text());
        return "dialogs/save-view";
    }

    static TableId resultOf(Job job) {
        return Optional.ofNullable(job.record().result())
                .orElseThrow(() -> CoppiceException.invalid("This job has no rows."));
    }
}
