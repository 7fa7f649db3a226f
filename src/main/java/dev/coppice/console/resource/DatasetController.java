package dev.coppice.console.resource;

import dev.coppice.catalog.snapshot.DatasetContents;
import dev.coppice.common.Names;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.console.Consent;
import dev.coppice.console.Fields;
import dev.coppice.console.Formats;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.console.past.Deletes;
import dev.coppice.infoschema.Ddl;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Expirations;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.StorageOption;
import dev.coppice.metadata.Table;
import dev.coppice.resource.DatasetService;
import dev.coppice.resource.TableService;
import dev.coppice.sql.statement.ObjectKind;
import dev.coppice.workspace.Stars;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.util.MultiValueMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
class DatasetController {
    private static final int MAX_LISTED_TABLES = 500;

    private static final List<Detail<Dataset>> DETAILS = List.of(
            new Detail<>(
                    "tableDays",
                    "default table expiration",
                    dataset -> Formats.days(dataset.defaultTableExpiration()),
                    (dataset, text) ->
                            dataset.withDefaultExpirations(Detail.days(text), dataset.defaultPartitionExpiration())),
            new Detail<>(
                    "partitionDays",
                    "default partition expiration",
                    dataset -> Formats.days(dataset.defaultPartitionExpiration()),
                    (dataset, text) ->
                            dataset.withDefaultExpirations(dataset.defaultTableExpiration(), Detail.days(text))),
            new Detail<>(
                    "windowHours",
                    "time travel window",
                    DatasetController::windowHours,
                    DatasetController::withWindow));

    private final DatasetService datasets;
    private final TableService tables;
    private final Deletes deletes;
    private final Stars stars;

    record ListedRoutine(String name, String kind, String ddl) {
        static ListedRoutine of(Routine routine) {
            return new ListedRoutine(
                    routine.id().routine(), Names.fold(ObjectKind.of(routine).sql()), Ddl.of(routine));
        }
    }

    DatasetController(DatasetService datasets, TableService tables, Deletes deletes, Stars stars) {
        this.datasets = datasets;
        this.tables = tables;
        this.deletes = deletes;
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
                                ? visitor.access().snapshot().routines(id).stream()
                                        .map(ListedRoutine::of)
                                        .toList()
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
            @RequestParam(defaultValue = "") String windowHours,
            @RequestParam(defaultValue = "false") boolean forTable,
            @RequestParam(defaultValue = "") String uri) {
        Dataset dataset = Dataset.of(project.dataset(name.strip()))
                .withLocation(location)
                .withDefaultExpirations(Expirations.ofDays(tableDays), null);
        datasets.create(visitor.user(), withWindow(dataset, windowHours));
        return forTable
                ? new ModelAndView(
                        "redirect:" + Links.with(Links.with("/new-table", "dataset", dataset.id()), "uri", uri))
                : new ModelAndView(
                        Notice.of("Created the dataset " + dataset.id().dataset() + ".")
                                .opening(Links.of(dataset.id())));
    }

    @GetMapping(Links.DATASET + "/details")
    String editing(Visitor visitor, DatasetId id, Model model) {
        Dataset dataset = datasets.get(visitor.user(), id);
        model.addAttribute("dataset", dataset)
                .addAttribute("was", Edits.opening(dataset, dataset.labelling(), DETAILS));
        return "dialogs/edit-dataset";
    }

    @PostMapping(Links.DATASET + "/details")
    Notice edit(
            Visitor visitor,
            DatasetId id,
            @RequestParam MultiValueMap<String, String> values,
            Opened opened,
            Consent consent) {
        Edits edits = new Edits(values);
        if (edits.isEmpty(DETAILS)) {
            return Notice.of("Nothing was changed.");
        }
        datasets.update(visitor.user(), id, null, dataset -> {
            opened.check(id, dataset.created());
            List<String> conflicts = new ArrayList<>();
            Dataset labelled = dataset.withLabelling(edits.apply(dataset.labelling(), conflicts::add));
            Dataset changed = edits.apply(labelled, DETAILS, conflicts::add);
            consent.requireAll(conflicts, windowLosses(dataset, changed));
            return changed;
        });
        return Notice.of("Saved the details of " + id.dataset() + ".");
    }

    private static String windowHours(Dataset dataset) {
        return Long.toString(dataset.timeTravelWindow().toHours());
    }

    /** The default stays unset. */
    private static Dataset withWindow(Dataset dataset, String hours) {
        return hours.equals(windowHours(dataset))
                ? dataset
                : dataset.withStorage(dataset.storage().with(StorageOption.MAX_TIME_TRAVEL_HOURS, hours));
    }

    private static List<String> windowLosses(Dataset old, Dataset changed) {
        return changed.timeTravelWindow().compareTo(old.timeTravelWindow()) < 0
                ? List.of("A shorter window erases the history of its tables that is more than "
                        + Formats.lifetime(changed.timeTravelWindow()) + " old. That cannot be undone.")
                : List.of();
    }

    @GetMapping(Links.DATASET + "/delete")
    String confirmDelete(Visitor visitor, DatasetId id, Model model) {
        visitor.access().check(Permission.DATASETS_DELETE, id);
        DatasetContents contents = visitor.access().snapshot().contents(id);
        model.addAttribute("dataset", contents.dataset())
                .addAttribute("deletion", DeletePrompt.of(contents))
                .addAttribute(
                        "keeping",
                        deletes.keeping(visitor, id, contents.tables().values()));
        return "dialogs/delete-dataset";
    }

    @PostMapping(Links.DATASET + "/delete")
    Notice delete(
            Visitor visitor,
            DatasetId id,
            @RequestParam String confirmation,
            @RequestParam(defaultValue = "false") boolean erase,
            Opened opened,
            Consent consent) {
        Fields.confirm(confirmation, id.dataset());
        Runnable delete = () -> datasets.delete(visitor.user(), id, true, contents -> {
            opened.check(id, contents.dataset().created());
            DeletePrompt.of(contents).require(consent);
        });
        return deletes.run(visitor, id, erase, delete).closing(Links.of(id)).opening(Links.of(id.projectId()));
    }
}
