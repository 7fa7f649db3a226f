package dev.coppice.console.past;

import dev.coppice.catalog.snapshot.Deletion;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.Names;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.console.Fields;
import dev.coppice.console.Formats;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Pagination;
import dev.coppice.console.Visitor;
import dev.coppice.resource.DeletionService;
import dev.coppice.resource.ErasureService;
import dev.coppice.resource.ProjectService;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** A project's Recently deleted, and its dialogs. */
@Controller
@RequestMapping(Links.PROJECT + "/deleted")
class DeletedController {
    private final ProjectService projects;
    private final DeletionService deletions;
    private final ErasureService erasures;
    private final Clock clock;

    DeletedController(ProjectService projects, DeletionService deletions, ErasureService erasures, Clock clock) {
        this.projects = projects;
        this.deletions = deletions;
        this.erasures = erasures;
        this.clock = clock;
    }

    /** @param in a dataset's name, or empty for all */
    @GetMapping
    String list(
            Visitor visitor,
            ProjectId project,
            @RequestParam(defaultValue = "") String in,
            @RequestParam(defaultValue = "") String filter,
            @RequestParam(defaultValue = "1") long page,
            Model model) {
        projects.get(visitor.user(), project);
        String wanted = Names.fold(filter.strip());
        List<Deletion> all = deletions
                .deletions(visitor.user(), project)
                .filter(deletion -> in.isEmpty()
                        || deletion.contents().dataset().id().dataset().equals(in))
                .filter(deletion -> Names.fold(DeletedItem.pathOf(deletion)).contains(wanted))
                .toList();
        Pagination list = new Pagination(
                Links.with(Links.with(Links.deleted(project), "in", in), "filter", filter), all.size(), page);
        model.addAttribute("project", project)
                .addAttribute("within", in)
                .addAttribute("filter", filter)
                .addAttribute("list", list)
                .addAttribute("mayErase", erasures.mayErase(visitor.user(), project))
                .addAttribute(
                        "items",
                        list.of(all).stream().map(each -> item(visitor, each)).toList());
        return "pages/deleted";
    }

    private DeletedItem item(Visitor visitor, Deletion deletion) {
        return new DeletedItem(
                deletion,
                deletions.tablesOf(visitor.user(), deletion),
                deletions.mayUndelete(visitor.user(), deletion));
    }

    @GetMapping("/{deletion}/restore")
    String confirmRestore(Visitor visitor, ProjectId project, @PathVariable UUID deletion, Model model) {
        Deletion found = deletions.deletion(visitor.user(), project, deletion);
        DeletedItem item = item(visitor, found);
        Snapshot snapshot = visitor.access().snapshot();
        if (!item.isDataset() && !snapshot.hasDatasetOf(found)) {
            Deletion dataset = deletions.datasetOf(visitor.user(), found);
            model.addAttribute("then", item);
            item = item(visitor, dataset);
        }
        boolean taken = snapshot.exists(item.deletion().resource());
        model.addAttribute("item", item)
                .addAttribute("taken", taken)
                .addAttribute("expiredRows", item.expiredRows(clock.instant()))
                .addAttribute("name", taken && !item.isDataset() ? freeName(item, snapshot) : item.name());
        return "dialogs/restore-deleted";
    }

    private static String freeName(DeletedItem item, Snapshot snapshot) {
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> item.name() + "_restored" + (number == 1 ? "" : "_" + number))
                .filter(name -> !snapshot.exists(item.datasetId().table(name)))
                .findFirst()
                .orElseThrow();
    }

    /** @param then a deleted table that waits for this dataset */
    @PostMapping("/{deletion}/restore")
    ModelAndView restore(
            Visitor visitor,
            ProjectId project,
            @PathVariable UUID deletion,
            @RequestParam @Nullable String name,
            @RequestParam @Nullable UUID then) {
        ResourceId restored = deletions.undelete(visitor.user(), project, deletion, name == null ? null : name.strip());
        return then == null
                ? new ModelAndView(Notice.of("Restored " + DeletedItem.subject(restored) + ".")
                        .opening(Links.of(restored)))
                : new ModelAndView("redirect:" + Links.deleted(project) + "/" + then + "/restore");
    }

    @GetMapping("/{deletion}/erase")
    String confirmErase(Visitor visitor, ProjectId project, @PathVariable UUID deletion, Model model) {
        erasures.checkErase(visitor.user(), project);
        DeletedItem item = item(visitor, deletions.deletion(visitor.user(), project, deletion));
        model.addAttribute("title", "Erase " + item.path())
                .addAttribute("action", item.url() + "/erase")
                .addAttribute("name", item.name())
                .addAttribute(
                        "loss",
                        "This erases the " + item.kind().toLowerCase(Locale.ROOT) + " that was deleted at "
                                + Formats.time(item.deletion().time())
                                + (item.isDataset()
                                        ? ", with all that was in it and the tables that were deleted from it before."
                                        : ", with its history."));
        return "dialogs/erase";
    }

    @PostMapping("/{deletion}/erase")
    Notice erase(Visitor visitor, ProjectId project, @PathVariable UUID deletion, @RequestParam String confirmation) {
        erasures.checkErase(visitor.user(), project);
        ResourceId id = deletions.deletion(visitor.user(), project, deletion).resource();
        Fields.confirm(confirmation, DeletedItem.nameOf(id));
        erasures.erase(visitor.user(), project, deletion);
        return Notice.of("Erased " + DeletedItem.subject(id) + ".");
    }
}
