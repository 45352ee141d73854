package io.jenkins.plugins.dbt.bench;

import io.jenkins.plugins.dbt.testing.RealDbt;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * A dbt project of any size. Each model but the first few reads two earlier ones, and every tenth is a table. All call
 * a macro and have a properties file with two tests, so that parsing them costs what it does in real projects.
 *
 * @param readsSlot whether the tables read {@link #SLOT_VAR}
 */
record GeneratedProject(int models, boolean readsSlot) {
    static final String SLOT_VAR = "scheduled_for";

    /** A table without parents. */
    static final String FIRST_MODEL = "m0";

    private static final int ROOTS = 5;
    private static final String MACRO_FILE = "macros/with_tax.sql";
    private static final String MACRO = "{% macro with_tax(net) %}{{ net }} * 1.2";
    private static final String PROFILES = """
            shop:
              target: dev
              outputs:
                dev: {type: duckdb, path: '%s', threads: 2}
            """;
    private static final String PROPERTIES = """
            models:
              - name: %s
                description: One row for each order.
                columns:
                  - {name: id, description: The order's number., data_tests: [not_null, unique]}
                  - {name: gross, description: Its price with tax.}
            """;

    /** Beside the project, so that every checkout of it builds into the same one. */
    static Path database(Path folder) {
        return folder.resolveSibling(folder.getFileName() + ".duckdb");
    }

    Path writeTo(Path folder) throws IOException {
        Map<String, String> files = new HashMap<>();
        files.put(".gitignore", "logs\ntarget\n");
        files.put("profiles.yml", PROFILES.formatted(database(folder)));
        files.put(MACRO_FILE, MACRO + "{% endmacro %}");
        for (int model = 0; model < models; model++) {
            files.put("models/m" + model + ".sql", sql(model));
            files.put("models/m" + model + ".yml", PROPERTIES.formatted("m" + model));
        }
        return RealDbt.project(folder, files);
    }

    /** The first model's file, with a comment that shows in its compiled SQL. */
    Map<String, String> changeOfFirstModel(String comment) {
        return Map.of("models/" + FIRST_MODEL + ".sql", sql(0) + " /* " + comment + " */");
    }

    /** The same with the macro that every model calls. */
    Map<String, String> changeOfMacro(String comment) {
        return Map.of(MACRO_FILE, MACRO + " /* " + comment + " */{% endmacro %}");
    }

    private String sql(int model) {
        boolean table = model % 10 == 0;
        String slot = table && readsSlot ? ", '{{ var(\"" + SLOT_VAR + "\", \"\") }}' as slot" : "";
        String from = model < ROOTS
                ? "range(100) as orders(id)"
                : "{{ ref('m%d') }} join {{ ref('m%d') }} as other using (id)".formatted(model / 10, model % ROOTS);
        return "{{ config(materialized='%s') }} select id, {{ with_tax('id') }} as gross%s from %s"
                .formatted(table ? "table" : "view", slot, from);
    }
}
