package dev.coppice.console.past;

import dev.coppice.catalog.version.Timeline;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Consent;
import dev.coppice.console.Fields;
import dev.coppice.console.Formats;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.resource.ErasureService;
import dev.coppice.resource.HistoryService;
import java.time.Instant;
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
        model.addAttribute("id", id)
                .addAttribute("at", at)
                .addAttribute("prompt", new RestorePrompt(histories.preview(visitor.user(), id, at)));
        return "dialogs/restore-version";
    }

    @PostMapping("/restore")
    Notice restore(Visitor visitor, TableId id, @RequestParam Instant at, Consent consent) {
        histories.restore(visitor.user(), id, at, restoration -> new RestorePrompt(restoration).require(consent));
        return Notice.of("Restored " + id.table() + ".").opening(Links.with(Links.of(id), "tab", "history"));
    }

    @GetMapping("/erase-history")
    String confirmErase(Visitor visitor, TableId id, Model model) {
        erasures.checkErase(visitor.user(), id.projectId());
        Timeline timeline = histories.timeline(visitor.user(), id);
        String loss = loss(timeline);
        model.addAttribute("title", "Erase history")
                .addAttribute("action", Links.of(id) + "/erase-history")
                .addAttribute("name", id.table())
                .addAttribute("loss", loss)
                .addAttribute("consent", Consent.token(timeline.latest().table().key(), loss));
        return "dialogs/erase";
    }

    @PostMapping("/erase-history")
    Notice erase(Visitor visitor, TableId id, @RequestParam String confirmation, Consent consent) {
        Fields.confirm(confirmation, id.table());
        erasures.eraseHistory(
                visitor.user(),
                id,
                timeline -> consent.require(timeline.latest().table().key(), loss(timeline)));
        return Notice.of("Erased the history of " + id.table() + ".");
    }

    private static String loss(Timeline timeline) {
        return "This erases the history of " + timeline.id() + ": "
                + Formats.count(timeline.steps().count(), "change") + ", and every version but the present one ("
                + Formats.bytes(timeline.physicalBytes()) + " on disk).";
    }
}
