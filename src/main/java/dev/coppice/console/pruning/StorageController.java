package dev.coppice.console.pruning;

import dev.coppice.access.Arrangement;
import dev.coppice.advisor.StorageHealth;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Links;
import dev.coppice.console.Visitor;
import dev.coppice.execution.query.Damage;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Table;
import dev.coppice.resource.TableService;
import dev.coppice.storage.Storage;
import java.util.List;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import tools.jackson.databind.json.JsonMapper;

/** A table's Storage tab. */
@Controller
class StorageController {
    private final TableService tables;
    private final Storage storage;

    StorageController(TableService tables, Storage storage) {
        this.tables = tables;
        this.storage = storage;
    }

    @GetMapping(Links.TABLE + "/storage")
    String show(Visitor visitor, TableId id, Model model) {
        Table table = tables.get(visitor.user(), id);
        Partitioning partitioning = table.layout().partitioning();
        model.addAttribute("table", table)
                .addAttribute("layout", table.layout().sql(table.schema()))
                .addAttribute(
                        "health",
                        Damage.naming(
                                List.of(table), visitor.access(), () -> StorageHealth.of(table, storage::statistics)));
        boolean showsPartitions = Arrangement.PARTITIONS.isOpen(visitor.access(), table);
        model.addAttribute("showsPartitions", showsPartitions)
                .addAttribute("showsOrder", Arrangement.ORDER.isOpen(visitor.access(), table));
        if (showsPartitions && partitioning != null && table.files().rows() > 0) {
            List<List<Object>> sizes = table.files().partitions().stream()
                    .map(partition -> List.<Object>of(
                            partitioning.label(partition.id()), partition.logicalBytes(), partition.rows()))
                    .toList();
            model.addAttribute("sizes", JsonMapper.shared().writeValueAsString(sizes));
        }
        return "fragments/storage";
    }
}
