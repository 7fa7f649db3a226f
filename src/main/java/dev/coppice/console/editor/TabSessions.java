package dev.coppice.console.editor;

import dev.coppice.common.CoppiceException;
import dev.coppice.console.Visitor;
import dev.coppice.job.Job;
import dev.coppice.session.ClientSession;
import dev.coppice.session.ClientSessions;
import dev.coppice.session.ConnectionProperties;
import dev.coppice.session.Sessions;
import dev.coppice.workspace.EditorTab;
import dev.coppice.workspace.EditorTabs;
import java.util.Objects;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Gives an editor tab in session mode its client session, from its first run until it closes or leaves that mode. */
@Component
class TabSessions {
    private final EditorTabs editors;
    private final ClientSessions sessions;

    TabSessions(EditorTabs editors, Sessions sessions) {
        this.editors = editors;
        this.sessions = sessions.clients();
    }

    Optional<ClientSession> live(EditorTab tab) {
        return Optional.ofNullable(tab.sessionId()).flatMap(sessions::find);
    }

    boolean hasEnded(EditorTab tab) {
        return tab.sessionId() != null && live(tab).isEmpty();
    }

    ConnectionProperties connection(EditorTab tab) {
        return live(tab)
                .map(session -> ConnectionProperties.inSession(session.id()))
                .orElse(ConnectionProperties.NEW_SESSION);
    }

    /** Refuses every run until the user asks for a new session, since the text may count on a transaction that has gone. */
    ConnectionProperties connectionForRun(EditorTab tab) {
        if (hasEnded(tab)) {
            throw CoppiceException.invalid("Nothing was run, since this tab's session has ended. Its temporary tables,"
                    + " variables and uncommitted changes have gone. Select Start a new session, below the editor.");
        }
        return connection(tab);
    }

    void keep(Visitor visitor, EditorTab tab, Job started) {
        String id = started.record().submission().sessionId();
        if (id != null) {
            editors.update(visitor.name(), tab.id(), current -> current.inSession(id));
        }
    }

    /** The tab goes on naming it, so that another window that is still in session mode hears of its end. */
    void end(Visitor visitor, EditorTab tab) {
        live(tab).ifPresent(session -> sessions.end(visitor.user(), session.id()));
    }

    /** A tab that forked from this one, when two windows wrote to it, shares its session and keeps it alive. */
    void leave(Visitor visitor, EditorTab tab) {
        forget(visitor, tab);
        if (editors.open(visitor.name()).stream()
                .noneMatch(other -> Objects.equals(other.sessionId(), tab.sessionId()))) {
            end(visitor, tab);
        }
    }

    /** Lets the next run begin a session, unless the tab has a live one. */
    void renew(Visitor visitor, EditorTab tab) {
        if (hasEnded(tab)) {
            forget(visitor, tab);
        }
    }

    private void forget(Visitor visitor, EditorTab tab) {
        editors.update(visitor.name(), tab.id(), current -> current.inSession(null));
    }
}
