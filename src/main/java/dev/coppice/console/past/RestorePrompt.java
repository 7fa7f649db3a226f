package dev.coppice.console.past;

import dev.coppice.console.Consent;
import dev.coppice.console.Formats;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableOptions;
import dev.coppice.resource.Restoration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Words what the restore of a version does, and what it leaves as it is, for the user to agree to. */
record RestorePrompt(Restoration restoration) {

    public String undoing() {
        Revision first = restoration.firstUndone();
        long later = restoration.undone().size() - 1L;
        return "This undoes \"" + HistoryLine.headline(first, restoration.present()) + "\", by "
                + first.author().user() + " at " + Formats.time(first.time())
                + (later == 0 ? "." : ", and the " + Formats.count(later, "change") + " after it.");
    }

    public List<String> effects() {
        Table present = restoration.present();
        Table restored = restoration.restored();
        List<String> effects = new ArrayList<>();
        if (present.definition().hasFiles()) {
            effects.add(HistoryLine.rowsWords(
                    present.files().rows(), restored.files().rows() - restoration.expiredRows()));
        }
        effects.addAll(DefinitionWords.between(present, restored, present.key().equals(restored.key())));
        return effects;
    }

    /** The one that a view gets. */
    public @Nullable String query() {
        return restoration.restored().definition() instanceof Definition.View view ? view.query() : null;
    }

    /** Where the outcome is not the version that was asked for. */
    public List<String> warnings() {
        TableOptions asked = restoration.asked().options();
        TableOptions restored = restoration.restored().options();
        List<String> warnings = new ArrayList<>();
        if (!restoration.formerName().equals(restoration.present().id().table())) {
            warnings.add("It keeps its name. To call it " + restoration.formerName() + " again, use Rename back.");
        }
        Instant end = restored.expiration();
        if (end != null && !end.equals(asked.expiration())) {
            warnings.add("It still expires at " + Formats.time(end) + ". Change that in Edit details.");
        }
        if (!Objects.equals(asked.partitionExpiration(), restored.partitionExpiration())) {
            warnings.add("Its partition expiration does not go back to " + Formats.lifetime(asked.partitionExpiration())
                    + ", which would delete rows sooner. Change that in Edit details.");
        }
        if (restoration.expiredRows() > 0) {
            warnings.add(
                    "The partition expiration would delete " + Formats.count(restoration.expiredRows(), "row")
                            + " again at once. To get them back, first lengthen or remove it in Edit details, or undo the change that set it.");
        }
        if (restoration.endsAuthorization()) {
            warnings.add("It is an authorized view, and must be authorized again for this query.");
        }
        return warnings;
    }

    public String token() {
        return Consent.token(restoration.present().key(), words());
    }

    void require(Consent consent) {
        consent.require(restoration.present().key(), words());
    }

    private String words() {
        List<String> all = new ArrayList<>(List.of(undoing()));
        all.addAll(effects());
        all.addAll(warnings());
        return String.join("\n", all);
    }
}
