package dev.coppice.console.explorer;

import com.google.common.base.Strings;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.console.DottedNames;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.resource.DatasetService;
import dev.coppice.resource.ProjectService;
import dev.coppice.resource.TableService;
import dev.coppice.sample.Sample;
import dev.coppice.workspace.Stars;
import java.util.List;
import java.util.Set;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.util.MultiValueMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

@Controller
class ExplorerController {
    private final ProjectService projects;
    private final DatasetService datasets;
    private final TableService tables;
    private final Stars stars;
    private final Sample sample;

    ExplorerController(
            ProjectService projects, DatasetService datasets, TableService tables, Stars stars, Sample sample) {
        this.projects = projects;
        this.datasets = datasets;
        this.tables = tables;
        this.stars = stars;
        this.sample = sample;
    }

    /** A POST, since the names of the open nodes can outgrow an address. */
    @PostMapping("/explorer")
    String tree(Visitor visitor, @RequestParam MultiValueMap<String, String> values, Model model) {
        Tree.State state = new Tree.State(
                Names.fold(Strings.nullToEmpty(values.getFirst("search"))
                        .replace("`", "")
                        .strip()),
                Set.copyOf(values.getOrDefault("open", List.of())),
                values.getOrDefault("more", List.of()),
                Set.copyOf(values.getOrDefault("unhidden", List.of())),
                Strings.nullToEmpty(values.getFirst("selected")),
                stars.of(visitor.name()));
        Tree tree = new Tree(visitor, state, datasets, tables);
        model.addAttribute("state", state);
        model.addAttribute("starred", tree.starred());
        model.addAttribute("roots", tree.roots(projects.list(visitor.user())));
        return "fragments/tree :: tree";
    }

    @PostMapping("/stars")
    Notice toggleStar(Visitor visitor, @RequestParam String resource) {
        ResourceId id = DottedNames.parse(resource);
        if (id instanceof TableId table) {
            stars.toggle(visitor.name(), tables.get(visitor.user(), table).id());
        } else if (id instanceof DatasetId dataset) {
            stars.toggle(visitor.name(), datasets.get(visitor.user(), dataset).id());
        } else {
            throw CoppiceException.invalid("Only a dataset or a table can be starred.");
        }
        return Notice.SILENT;
    }

    /** How far the sample has got. The explorer asks again until it is whole. */
    @GetMapping("/explorer/sample")
    String sample(Model model) {
        model.addAttribute("status", sample.status().orElse(null));
        return "fragments/sample";
    }
}
