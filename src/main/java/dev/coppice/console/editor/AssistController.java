package dev.coppice.console.editor;

import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.console.DottedNames;
import dev.coppice.console.Visitor;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.Dataset;
import dev.coppice.resource.DatasetService;
import dev.coppice.resource.ProjectService;
import dev.coppice.resource.TableService;
import dev.coppice.session.LocalNames;
import dev.coppice.sql.editor.Completion;
import dev.coppice.sql.editor.SqlFormatter;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** What the editor asks about its text. */
@RestController
@RequestMapping("/sql")
class AssistController {
    private final Jobs jobs;
    private final ProjectService projects;
    private final DatasetService datasets;
    private final TableService tables;

    record Formatted(String sql) {}

    AssistController(Jobs jobs, ProjectService projects, DatasetService datasets, TableService tables) {
        this.jobs = jobs;
        this.projects = projects;
        this.datasets = datasets;
        this.tables = tables;
    }

    @PostMapping("/format")
    Formatted format(QueryText text) {
        return new Formatted(SqlFormatter.format(text.request().placedSql()));
    }

    @PostMapping("/completions")
    Completion complete(
            Visitor visitor,
            @RequestParam String sql,
            @RequestParam int offset,
            @RequestParam @Nullable String sessionId) {
        return jobs.inValidator(
                jobs.asSeenIn(sessionId, visitor.user(), visitor.project()),
                null,
                session -> Completion.at(
                        sql, offset, session.environment(LocalNames.NONE), path -> namesUnder(path, visitor)));
    }

    /** A path may leave out the picked project. */
    private List<String> namesUnder(List<String> path, Visitor visitor) {
        Stream<String> inProject = children(
                DottedNames.parse(String.join(
                        ".",
                        Stream.concat(Stream.of(visitor.project().project()), path.stream())
                                .toList())),
                visitor);
        Stream<String> whole = path.isEmpty()
                ? projects.list(visitor.user()).stream()
                        .map(project -> project.id().project())
                : children(DottedNames.parse(String.join(".", path)), visitor);
        return Stream.concat(inProject, whole).toList();
    }

    private Stream<String> children(ResourceId parent, Visitor visitor) {
        if (!visitor.access().snapshot().exists(parent) || !visitor.access().maySee(parent)) {
            return Stream.empty();
        }
        if (parent instanceof ProjectId project) {
            return datasets.list(visitor.user(), project).stream()
                    .map(Dataset::id)
                    .filter(id -> !id.isHidden())
                    .map(DatasetId::dataset);
        }
        return parent instanceof DatasetId dataset
                ? tables.list(visitor.user(), dataset).stream()
                        .map(table -> table.id().table())
                : Stream.empty();
    }
}
