package dev.coppice.console.resource;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.console.DottedNames;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.console.grid.Excerpts;
import dev.coppice.console.grid.Grid;
import dev.coppice.console.grid.GridRequest;
import dev.coppice.console.grid.Pager;
import dev.coppice.console.past.HistoryPage;
import dev.coppice.execution.result.TableData;
import dev.coppice.execution.result.TableRows;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Table;
import dev.coppice.resource.ErasureService;
import dev.coppice.resource.HistoryService;
import dev.coppice.resource.TableService;
import dev.coppice.workspace.EditorTabs;
import dev.coppice.workspace.Stars;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** A table's page. */
@Controller
class TableController {
    private final TableService tables;
    private final TableData data;
    private final HistoryService histories;
    private final ErasureService erasures;
    private final Stars stars;
    private final EditorTabs editors;
    private final Clock clock;

    TableController(
            TableService tables,
            TableData data,
            HistoryService histories,
            ErasureService erasures,
            Stars stars,
            EditorTabs editors,
            Clock clock) {
        this.tables = tables;
        this.data = data;
        this.histories = histories;
        this.erasures = erasures;
        this.stars = stars;
        this.editors = editors;
        this.clock = clock;
    }

    @GetMapping(Links.TABLE)
    String show(
            Visitor visitor,
            TableId id,
            @RequestParam(defaultValue = "") String tab,
            @RequestParam @Nullable Instant from,
            GridRequest grid,
            Model model) {
        Table table = tables.get(visitor.user(), id);
        List<String> tabs = tabsOf(table);
        String shown = tabs.contains(tab) ? tab : tabs.get(0);
        TableFacts facts = new TableFacts(table, clock.instant());
        model.addAttribute("table", table)
                .addAttribute("facts", facts)
                .addAttribute("restricted", facts.restricted(visitor.access()))
                .addAttribute("tabs", tabs)
                .addAttribute("tab", shown)
                .addAttribute("pending", tables.isPending(id))
                .addAttribute("starred", stars.of(visitor.name()).contains(id.toString()));
        try {
            switch (tables.isPending(id) ? "" : shown) {
                case "details" -> model.addAttribute("historyBytes", histories.bytes(visitor.user(), id.undecorated()));
                case "preview" -> rows(visitor, id, grid, model);
                case "history" -> history(visitor, table, from, model);
                default -> {}
            }
        } catch (CoppiceException refusal) {
            model.addAttribute("unavailable", refusal.getMessage());
        }
        return "pages/table";
    }

    private static List<String> tabsOf(Table table) {
        boolean stored = table.definition().hasFiles();
        List<String> tabs = new ArrayList<>(
                stored
                        ? List.of("schema", "details", "preview", "profile", "storage")
                        : List.of("schema", "details", "profile"));
        if (table.id().isLasting() && (stored || table.definition() instanceof Definition.View)) {
            tabs.add("history");
        }
        return tabs;
    }

    private void history(Visitor visitor, Table table, @Nullable Instant from, Model model) {
        model.addAttribute("history", HistoryPage.of(histories.timeline(visitor.user(), table.id()), from))
                .addAttribute("kept", histories.isKept())
                .addAttribute("mayRestore", histories.mayRestore(visitor.user(), table))
                .addAttribute(
                        "mayErase", erasures.mayErase(visitor.user(), table.id().projectId()));
    }

    @GetMapping(Links.TABLE + "/rows")
    String rows(Visitor visitor, TableId id, GridRequest grid, Model model) {
        try (TableRows rows = data.preview(visitor.user(), id)) {
            Pager pager = grid.over(rows.count(), Links.of(id) + "/rows");
            model.addAttribute(
                            "grid",
                            Grid.of(
                                    rows.schema().columns(),
                                    Excerpts.forGrid(rows.read(pager.offset(), pager.size()), rows.schema()),
                                    pager.offset()))
                    .addAttribute("pager", pager)
                    .addAttribute("policy", visitor.access().snapshot().policy(id.undecorated()))
                    .addAttribute("link", pager.at(Links.with(Links.of(id), "tab", "preview")));
        }
        return "pages/table :: preview";
    }

    /** @param at a moment of its past, or null for the present */
    @PostMapping(Links.TABLE + "/query")
    Notice query(Visitor visitor, TableId id, @RequestParam @Nullable Instant at) {
        return compose(visitor, facts(visitor, id, at).firstQuery(visitor.access(), at));
    }

    @PostMapping(Links.TABLE + "/changes")
    Notice changes(Visitor visitor, TableId id, @RequestParam Instant at) {
        return compose(visitor, facts(visitor, id, at).changesQuery(visitor.access(), at));
    }

    private TableFacts facts(Visitor visitor, TableId id, @Nullable Instant at) {
        Table table = at == null
                ? tables.get(visitor.user(), id)
                : histories.timeline(visitor.user(), id).at(at).readable();
        return new TableFacts(table, clock.instant());
    }

    private Notice compose(Visitor visitor, String sql) {
        return Notice.SILENT.opening(Links.editor(editors.create(visitor.name(), sql)));
    }

    /** For a name as SQL writes it, with or without its project. */
    @GetMapping("/tables")
    String find(Visitor visitor, @RequestParam String name) {
        ResourceId id = DottedNames.parse(name);
        return "redirect:" + Links.of(id instanceof TableId ? id : DottedNames.parse(visitor.project() + "." + name));
    }
}
