package dev.coppice.console.admin;

import com.google.common.base.Strings;
import dev.coppice.access.Accounts;
import dev.coppice.common.Names;
import dev.coppice.console.Consent;
import dev.coppice.console.Fields;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Pagination;
import dev.coppice.console.Visitor;
import dev.coppice.metadata.Policy;
import dev.coppice.resource.PolicyService;
import java.util.List;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** IAM &amp; Admin: a project's roles, the server's users, and the audit list. */
@Controller
@RequestMapping("/admin")
class AdminController {
    private final Accounts accounts;
    private final PolicyService policies;

    AdminController(Accounts accounts, PolicyService policies) {
        this.accounts = accounts;
        this.policies = policies;
    }

    @GetMapping("/iam")
    String roles(Visitor visitor, Model model) {
        if (!visitor.hasProject()) {
            return "pages/no-project";
        }
        Policy policy = policies.get(visitor.user(), visitor.project());
        model.addAttribute("policy", policy).addAttribute("unknown", accounts.unknownIn(policy));
        return "pages/iam";
    }

    @GetMapping("/audit")
    String audit(
            Visitor visitor,
            @RequestParam(defaultValue = "") String filter,
            @RequestParam(defaultValue = "1") long page,
            Model model) {
        String text = filter.strip();
        Pagination list = new Pagination(
                Links.with("/admin/audit", "filter", text), policies.auditSize(visitor.user(), text), page);
        model.addAttribute("filter", text)
                .addAttribute("list", list)
                .addAttribute("entries", policies.audit(visitor.user(), text, list.offset(), Pagination.SIZE));
        return "pages/audit";
    }

    @GetMapping("/users")
    String users(Visitor visitor, Model model) {
        model.addAttribute("users", accounts.list(visitor.user()))
                .addAttribute("unclaimed", accounts.unclaimedGrants(visitor.user()));
        return "pages/users";
    }

    @GetMapping("/users/new")
    String creation() {
        return "dialogs/add-user";
    }

    @PostMapping("/users")
    Notice create(
            Visitor visitor,
            @RequestParam String name,
            @RequestParam String password,
            @RequestParam(defaultValue = "false") boolean admin,
            Consent consent) {
        String folded = Names.fold(name.strip());
        List<String> inherited = accounts.unclaimedGrants(visitor.user()).stream()
                .filter(grant -> grant.name().equals(folded))
                .map(grant -> grant.role().title() + " on " + grant.resource())
                .toList();
        if (!inherited.isEmpty()) {
            consent.require(
                    folded,
                    "The new account inherits what was granted to " + folded + ":\n" + String.join("\n", inherited));
        }
        accounts.create(visitor.user(), name, password, admin);
        return Notice.of("Added " + folded);
    }

    @GetMapping("/users/edit")
    String editing(Visitor visitor, @RequestParam String name, Model model) {
        model.addAttribute("edited", accounts.get(visitor.user(), name));
        return "dialogs/edit-user";
    }

    /** @param wasAdmin what the dialog showed, so that one left open changes only what was changed in it */
    @PostMapping("/users/edit")
    Notice edit(
            Visitor visitor,
            @RequestParam String name,
            @RequestParam String password,
            @RequestParam boolean wasAdmin,
            @RequestParam(defaultValue = "false") boolean admin) {
        if (password.isEmpty() && admin == wasAdmin) {
            return Notice.of("Nothing was changed.");
        }
        accounts.update(visitor.user(), name, Strings.emptyToNull(password), admin == wasAdmin ? null : admin);
        Notice saved = Notice.of("Saved " + name);
        if (!name.equals(visitor.name())) {
            return saved;
        }
        return password.isEmpty() ? saved.reloading("/") : AccountController.PASSWORD_CHANGED;
    }

    @GetMapping("/users/remove")
    String removal(Visitor visitor, @RequestParam String name, Model model) {
        model.addAttribute("edited", accounts.get(visitor.user(), name));
        return "dialogs/remove-user";
    }

    @PostMapping("/users/remove")
    Notice remove(Visitor visitor, @RequestParam String name, @RequestParam String confirmation) {
        Fields.confirm(confirmation, name);
        accounts.remove(visitor.user(), name);
        return name.equals(visitor.name()) ? Notice.SILENT.reloading("/") : Notice.of("Removed " + name);
    }
}
