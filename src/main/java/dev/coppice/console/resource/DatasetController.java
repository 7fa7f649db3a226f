package dev.coppice.console.resource;

import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.console.Fields;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Expirations;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Table;
import dev.coppice.resource.DatasetService;
import dev.coppice.resource.TableService;
import dev.coppice.workspace.Stars;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
class DatasetController {
    private static final int MAX_LISTED_TABLES = 500;

    private final DatasetService datasets;
    private final TableService tables;
    private final Stars stars;

    record Details(
            String description,
            String labels,
            @Nullable Double tableDays,
            @Nullable Double partitionDays) {}

    DatasetController(DatasetService datasets, TableService tables, Stars stars) {
        this.datasets = datasets;
        this.tables = tables;
        this.stars = stars;
    }

    @GetMapping(Links.DATASET)
    String show(Visitor visitor, DatasetId id, Model model) {
        List<Table> all = tables.list(visitor.user(), id);
        boolean mayGet = visitor.may(Permission.DATASETS_GET, id);
        model.addAttribute("id", id)
                .addAttribute("dataset", mayGet ? datasets.get(visitor.user(), id) : null)
                .addAttribute("starred", stars.of(visitor.name()).contains(id.toString()))
                .addAttribute("tableCount", all.size())
                .addAttribute("tables", all.subList(0, Math.min(all.size(), MAX_LISTED_TABLES)))
                .addAttribute(
                        "routines",
                        visitor.may(Permission.ROUTINES_GET, id)
                                ? visitor.access().snapshot().routines(id)
                                : List.of());
        return "pages/dataset";
    }

    @GetMapping(Links.PROJECT + "/new-dataset")
    String creation(ProjectId project, Model model) {
        model.addAttribute("project", project);
        return "dialogs/create-dataset";
    }

    @PostMapping(Links.PROJECT + "/datasets")
    ModelAndView create(
            Visitor visitor,
            ProjectId project,
            @RequestParam String name,
            @RequestParam String location,
            @RequestParam @Nullable Double tableDays,
            @RequestParam(defaultValue = "false") boolean forTable) {
        Dataset dataset = Dataset.of(project.dataset(name.strip()))
                .withLocation(location)
                .withDefaultExpirations(Expirations.ofDays(tableDays), null);
        datasets.create(visitor.user(), dataset);
        return forTable
                ? new ModelAndView("redirect:/new-table")
                : new ModelAndView(
                        Notice.of("Created the dataset " + dataset.id().dataset() + ".")
                                .opening(Links.of(dataset.id())));
    }

    @GetMapping(Links.DATASET + "/details")
    String editing(Visitor visitor, DatasetId id, Model model) {
        model.addAttribute("dataset", datasets.get(visitor.user(), id));
        return "dialogs/edit-dataset";
    }

    @PostMapping(Links.DATASET + "/details")
    Notice edit(Visitor visitor, DatasetId id, Details form) {
        datasets.update(
                visitor.user(),
                id,
                null,
                dataset -> dataset.withLabelling(dataset.labelling()
                                .withDescription(form.description)
                                .withLabels(Fields.labels(form.labels)))
                        .withDefaultExpirations(
                                Expirations.ofDays(form.tableDays), Expirations.ofDays(form.partitionDays)));
        return Notice.of("Saved the details of " + id.dataset() + ".");
    }

    @GetMapping(Links.DATASET + "/delete")
    String confirmDelete(Visitor visitor, DatasetId id, Model model) {
        List<Table> all = tables.list(visitor.user(), id);
        model.addAttribute("id", datasets.get(visitor.user(), id).id())
                .addAttribute("tableCount", all.size())
                .addAttribute(
                        "bytes",
                        all.stream()
                                .mapToLong(table -> table.files().logicalBytes())
                                .sum());
        return "dialogs/delete-dataset";
    }

    @PostMapping(Links.DATASET + "/delete")
    Notice delete(Visitor visitor, DatasetId id, @RequestParam String confirmation) {
        Fields.confirm(confirmation, id.dataset());
        datasets.delete(visitor.user(), id, true, dataset -> {});
        return Notice.of("Deleted the dataset " + id.dataset() + ".")
                .closing(Links.of(id))
                .opening(Links.of(id.projectId()));
    }
}
