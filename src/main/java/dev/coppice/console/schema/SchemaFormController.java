package dev.coppice.console.schema;

import org.springframework.stereotype.Controller;
import org.springframework.util.MultiValueMap;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** The buttons of the schema editor. Each gets the whole editor and gives it back changed. */
@Controller
@RequestMapping("/schema-form")
class SchemaFormController {

    @PostMapping("/add")
    ModelAndView add(@RequestParam MultiValueMap<String, String> values) {
        return show(SchemaForm.read(values).adding());
    }

    @PostMapping("/remove/{index}")
    ModelAndView remove(@PathVariable int index, @RequestParam MultiValueMap<String, String> values) {
        return show(SchemaForm.read(values).removing(index));
    }

    @PostMapping("/switch")
    ModelAndView switchView(@RequestParam MultiValueMap<String, String> values) {
        return show(SchemaForm.read(values).switched());
    }

    private static ModelAndView show(SchemaForm form) {
        return new ModelAndView("fragments/schema-form", "schema", form);
    }
}
