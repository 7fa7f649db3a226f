package dev.coppice.console.pruning;

import com.google.common.base.CharMatcher;
import dev.coppice.advisor.QueryComparisons;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.Reason;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Formats;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.execution.result.JobResults;
import dev.coppice.history.JobId;
import dev.coppice.history.JobRecord;
import dev.coppice.job.Jobs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.util.MultiValueMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** Jobs side by side: one query on several tables, or any from history. */
@Controller
class CompareController {
    private static final String CODELAB_QUERY = """
            SELECT id, title, accepted_answer_id, creation_date, answer_count, comment_count, favorite_count, view_count
            FROM {table}
            WHERE creation_date BETWEEN '2018-01-01' AND '2018-02-01' AND tags = 'android'""";
    private static final String CODELAB_TABLES = """
            stackoverflow.questions_2018
            stackoverflow.questions_2018_partitioned
            stackoverflow.questions_2018_clustered""";

    private final Jobs jobs;
    private final QueryComparisons comparisons;

    /** One measure of every job, as bars. */
    public record Chart(String name, List<Bar> bars, long longest) {}

    public record Bar(JobRecord job, String label, long value, String text) {}

    CompareController(Jobs jobs, JobResults results) {
        this.jobs = jobs;
        this.comparisons = new QueryComparisons(jobs, results);
    }

    @GetMapping("/compare")
    String show(Visitor visitor, @RequestParam MultiValueMap<String, String> parameters, Model model) {
        List<String> ids = parameters.getOrDefault("job", List.of());
        if (ids.size() > QueryComparisons.MAX_JOBS) {
            throw CoppiceException.invalid("At most " + QueryComparisons.MAX_JOBS + " jobs can be compared.");
        }
        List<JobRecord> compared = ids.stream()
                .map(id -> jobs.get(visitor.user(), new JobId(visitor.project(), id))
                        .record())
                .toList();
        boolean codelab = parameters.containsKey("codelab");
        model.addAttribute("jobs", compared)
                .addAttribute("sql", codelab ? CODELAB_QUERY : template(compared))
                .addAttribute(
                        "tables",
                        codelab
                                ? CODELAB_TABLES
                                : compared.stream()
                                        .flatMap(job -> onlyTable(job).stream())
                                        .distinct()
                                        .collect(Collectors.joining("\n")))
                .addAttribute(
                        "agreement",
                        compared.size() < 2
                                ? null
                                : comparisons.check(visitor.user(), compared).name())
                .addAttribute(
                        "charts",
                        List.of(
                                chart(
                                        "Elapsed time",
                                        compared,
                                        job -> job.elapsed().toNanos(),
                                        nanos -> Formats.duration(Duration.ofNanos(nanos))),
                                chart(
                                        "Bytes processed",
                                        compared,
                                        job -> job.report().figures().bytesProcessed(),
                                        Formats::bytes),
                                chart(
                                        "At most, on BigQuery",
                                        compared,
                                        job -> job.report().figures().bytesAtMost(),
                                        Formats::bytes),
                                chart(
                                        "Bytes read",
                                        compared,
                                        job -> job.report().figures().bytesRead(),
                                        Formats::bytes)));
        return "pages/compare";
    }

    @PostMapping("/compare")
    Notice run(Visitor visitor, @RequestParam String sql, @RequestParam String tables) {
        List<String> names = tables.lines()
                .map(line -> CharMatcher.is('`').removeFrom(line).strip())
                .filter(name -> !name.isEmpty())
                .toList();
        String url = "/compare";
        for (JobId job : comparisons.run(visitor.jobOptions(), sql, names)) {
            url = Links.with(url, "job", job.id());
        }
        return Notice.SILENT.opening(url);
    }

    @PostMapping("/compare/codelab")
    Notice runCodelab(Visitor visitor) {
        try {
            return run(visitor, CODELAB_QUERY, CODELAB_TABLES);
        } catch (CoppiceException e) {
            throw e.reason() == Reason.NOT_FOUND
                    ? CoppiceException.invalid(
                            "Create the codelab's three tables first, as the guided tour does. " + e.text())
                    : e;
        }
    }

    /** The first job's text, ready to be run again on other tables. */
    private static String template(List<JobRecord> compared) {
        return compared.stream()
                .limit(1)
                .flatMap(job -> onlyTable(job).stream()
                        .map(table -> job.submission()
                                .text()
                                .replace(
                                        Names.quote(job.id().project().project() + "." + table),
                                        QueryComparisons.PLACEHOLDER)
                                .replace(Names.quote(table), QueryComparisons.PLACEHOLDER)))
                .filter(text -> text.contains(QueryComparisons.PLACEHOLDER))
                .findFirst()
                .orElse("");
    }

    private static Optional<String> onlyTable(JobRecord job) {
        List<TableId> tables = job.report().referencedTables();
        return tables.stream()
                .filter(table -> tables.size() == 1)
                .map(table -> table.projectId().equals(job.id().project())
                        ? table.dataset() + "." + table.table()
                        : table.toString())
                .findFirst();
    }

    private static Chart chart(
            String name, List<JobRecord> compared, ToLongFunction<JobRecord> measure, LongFunction<String> text) {
        List<Bar> bars = new ArrayList<>();
        for (JobRecord job : compared) {
            String tables =
                    job.report().referencedTables().stream().map(TableId::table).collect(Collectors.joining(", "));
            long value = measure.applyAsLong(job);
            bars.add(new Bar(
                    job,
                    (bars.size() + 1) + ". " + (tables.isEmpty() ? job.id().id() : tables),
                    value,
                    text.apply(value)));
        }
        return new Chart(name, bars, bars.stream().mapToLong(Bar::value).max().orElse(0));
    }
}
