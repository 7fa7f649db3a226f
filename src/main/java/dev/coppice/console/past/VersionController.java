package dev.coppice.console.past;

import dev.coppice.common.id.TableId;
import dev.coppice.console.Consent;
import dev.coppice.console.Fields;
import dev.coppice.console.Formats;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.Table;
import dev.coppice.resource.ErasureService;
import dev.coppice.resource.HistoryService;
import dev.coppice.resource.Restoration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** The dialogs of a table's History tab. */
@Controller
@RequestMapping(Links.TABLE)
class VersionController {
    private final HistoryService histories;
    private final ErasureService erasures;

    VersionController(HistoryService histories, ErasureService erasures) {
        this.histories = histories;
        this.erasures = erasures;
    }

    @GetMapping("/restore")
    String confirmRestore(Visitor visitor, TableId id, @RequestParam Instant at, Model model) {
        Restoration restoration = histories.preview(visitor.user(), id, at);
        List<String> effects = effects(restoration);
        model.addAttribute("id", id)
                .addAttribute("at", at)
                .addAttribute("effects", effects)
                .addAttribute("consent", Consent.token(restoration.present().key(), String.join("\n", effects)));
        return "dialogs/restore-version";
    }

    @PostMapping("/restore")
    Notice restore(Visitor visitor, TableId id, @RequestParam Instant at, Consent consent) {
        histories.restore(
                visitor.user(),
                id,
                at,
                restoration -> consent.require(restoration.present().key(), String.join("\n", effects(restoration))));
        return Notice.of("Restored " + id.table() + ".").opening(Links.with(Links.of(id), "tab", "history"));
    }

    /** The first says which changes are undone. */
    private static List<String> effects(Restoration restoration) {
        Revision first = restoration.firstUndone();
        Table present = restoration.present();
        Table restored = restoration.restored();
        long later = restoration.undone() - 1;
        List<String> effects = new ArrayList<>();
        effects.add("This undoes \"" + HistoryLine.headline(first) + "\", by "
                + first.author().user() + " at " + Formats.time(first.time())
                + (later == 0 ? "." : ", and the " + Formats.count(later, "change") + " after it."));
        effects.add(
                HistoryLine.rowsWords(present.files().rows(), restored.files().rows()));
        effects.addAll(DefinitionWords.between(present, restored, present.key().equals(restored.key())));
        if (restoration.expiredRows() > 0) {
            effects.add("The partition expiration deletes " + Formats.count(restoration.expiredRows(), "row")
                    + " again at once. To keep them, first lengthen or remove it in Edit details.");
        }
        return effects;
    }

    @GetMapping("/erase-history")
    String confirmErase(Visitor visitor, TableId id, Model model) {
        erasures.checkErase(visitor.user(), id.projectId());
        model.addAttribute("title", "Erase history")
                .addAttribute("action", Links.of(id) + "/erase-history")
                .addAttribute("name", id.table())
                .addAttribute(
                        "loss",
                        "This erases every earlier version of " + id + " ("
                                + Formats.bytes(histories.bytes(visitor.user(), id))
                                + " on disk), and the list of its changes. The table stays as it is now.");
        return "dialogs/erase";
    }

    @PostMapping("/erase-history")
    Notice erase(Visitor visitor, TableId id, @RequestParam String confirmation) {
        Fields.confirm(confirmation, id.table());
        erasures.eraseHistory(visitor.user(), id);
        return Notice.of("Erased the history of " + id.table() + ".");
    }
}
