package dev.coppice.console.admin;

import dev.coppice.access.Accounts;
import dev.coppice.console.Fields;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.resource.PolicyService;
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
    private static final int AUDIT_ENTRIES = 1000;

    private final Accounts accounts;
    private final PolicyService policies;

    AdminController(Accounts accounts, PolicyService policies) {
        this.accounts = accounts;
        this.policies = policies;
    }

    @GetMapping("/iam")
    String roles(Visitor visitor, Model model) {
        model.addAttribute("policy", policies.get(visitor.user(), visitor.project()));
        return "pages/iam";
    }

    @GetMapping("/audit")
    String audit(Visitor visitor, Model model) {
        model.addAttribute("entries", policies.audit(visitor.user(), AUDIT_ENTRIES));
        return "pages/audit";
    }

    @GetMapping("/users")
    String users(Visitor visitor, Model model) {
        model.addAttribute("users", accounts.list(visitor.user()));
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
            @RequestParam(defaultValue = "false") boolean admin) {
        accounts.create(visitor.user(), name, password, admin);
        return Notice.of("Added " + name);
    }

    @GetMapping("/users/edit")
    String editing(Visitor visitor, @RequestParam String name, Model model) {
        model.addAttribute("edited", accounts.get(visitor.user(), name));
        return "dialogs/edit-user";
    }

    @PostMapping("/users/edit")
    Notice edit(
            Visitor visitor,
            @RequestParam String name,
            @RequestParam String password,
            @RequestParam(defaultValue = "false") boolean admin) {
        accounts.update(visitor.user(), name, password.isEmpty() ? null : password, admin);
        return Notice.of("Saved " + name);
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
        return Notice.of("Removed " + name);
    }
}
