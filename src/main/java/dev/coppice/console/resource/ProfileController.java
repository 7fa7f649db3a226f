package dev.coppice.console.resource;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Links;
import dev.coppice.console.Visitor;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.result.TableData;
import dev.coppice.execution.result.TableRows;
import dev.coppice.history.Failure;
import dev.coppice.history.JobId;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobState;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import dev.coppice.resource.TableService;
import java.time.Duration;
import java.util.Objects;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;

/** A table's Profile tab. Profiling is an ordinary query job, so it is authorized, cached and counted like any other. */
@Controller
@RequestMapping(Links.TABLE + "/profile")
class ProfileController {
    private static final Duration WAIT = Duration.ofMillis(500);

    private final TableService tables;
    private final Jobs jobs;
    private final TableData data;

    ProfileController(TableService tables, Jobs jobs, TableData data) {
        this.tables = tables;
        this.jobs = jobs;
        this.data = data;
    }

    @GetMapping
    String offer(Visitor visitor, TableId id, Model model) {
        try {
            model.addAttribute(
                    "bytes",
                    jobs.validate(JobOptions.of(visitor.user(), visitor.project()), request(visitor, id))
                            .report()
                            .figures()
                            .bytesProcessed());
        } catch (CoppiceException refusal) {
            model.addAttribute("refusal", refusal.getMessage());
        }
        model.addAttribute("id", id);
        return "fragments/profile :: offer";
    }

    @PostMapping
    String start(Visitor visitor, TableId id, Model model) {
        return follow(
                visitor,
                id,
                jobs.query(visitor.jobOptions(), request(visitor, id))
                        .record()
                        .id()
                        .id(),
                model);
    }

    @GetMapping("/{job}")
    String follow(Visitor visitor, TableId id, @PathVariable String job, Model model) {
        JobRecord record =
                jobs.get(visitor.user(), new JobId(visitor.project(), job)).await(WAIT);
        model.addAttribute("id", id).addAttribute("job", record);
        if (record.state() != JobState.DONE) {
            return "fragments/profile :: waiting";
        }
        Failure failure = record.failure();
        if (failure != null) {
            model.addAttribute("refusal", failure.text());
            return "fragments/profile :: offer";
        }
        try (TableRows rows = data.open(visitor.user(), Objects.requireNonNull(record.result()))) {
            model.addAttribute(
                    "profiles",
                    ProfileQuery.read(rows.schema(), rows.readAll().toList().get(0)));
        }
        return "fragments/profile :: profiles";
    }

    private QueryRequest request(Visitor visitor, TableId id) {
        ProfileQuery query = new ProfileQuery(tables.get(visitor.user(), id));
        return QueryRequest.of(query.sql(query.columns(visitor.access())));
    }
}
