package io.jenkins.plugins.dbt.core.invocation;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.source.ParseCache;
import io.jenkins.plugins.dbt.core.source.ParseInputs;
import io.jenkins.plugins.dbt.core.source.SlotVarSearch;
import io.jenkins.plugins.dbt.testing.RealDbt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which way is taken, and when a parse cache is kept. No dbt runs. */
class SlotPassingTest {
    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            true  ; {% if is_incremental() %} where at >= '{{ var("slot_start") }}' {% endif %} {{ this.render() }}
            true  ; select '{{ var('slot_end') }}' as slot_end
            false ; {{ config(alias=var('slot_end')) }}
            false ; {% if var('slot_end') > '2027' %}{{ ref('b') }}{% endif %}
            false ; {{ modules.datetime.date.fromisoformat(var('slot_end')[:10]) }}
            false ; {{ var('slot_end')[5] }}
            false ; {% set name %}{{ var('slot_end') }}{% endset %}{{ ref(name) }}
            false ; {% call set_sql_header(config) %}{{ var('slot_end') }}{% endcall %}
            false ; {% macro hour() %}{{ var('slot_end') }}{% endmacro %}
            false ; {{ config(alias=render("{{ var('slot_end') }}")) }}
            """)
    void theSlotIsOnlyPrintedIfNoValueCanDependOnIt(boolean printed, String sql) throws IOException {
        RealDbt.project(root, Map.of("models/a.sql", sql));

        assertThat(ParseInputs.of(root, DbtCommand.parse("parse")).onlyPrintsSlot())
                .isEqualTo(printed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            false ; models/a.sql     ; {{ config(alias=hour()) }} {{ var('slot_' ~ side) }}
            true  ; models/a.sql     ; {{ config(enabled=hour() != '03') }}
            true  ; models/a.sql     ; {{ config(enabled=env_var('DBT_SLOT_END') > '2027') }}
            false ; models/a.sql     ; {{ config(enabled=var('region') == 'eu') }}
            true  ; macros/a.sql     ; {% macro default__generate_alias_name(a, b) %}{{ env_var('DBT_SCHEDULED_FOR') }}{% endmacro %}
            true  ; models/a.yml     ; identifier: "{{ var('slot_end') }}"
            true  ; dbt_project.yml  ; on-run-start: "{{ hour() }}"
            true  ; macros/a.sql     ; {# {% macro old() %} #}{% macro generate_alias_name(a, b) %}{{ hour() }}{% endmacro %}
            true  ; macros/a.sql     ; {% macro default__my__cut() %}{{ hour() }}{% endmacro %}{% macro ref() %}{{ my__cut() }}{% endmacro %}
            true  ; models/old/b.sql ; {{ config(alias=hour()) }}
            true  ; tests/noted.sql  ; {{ hour() }}
            true  ; models/a.yml     ; {models: [{name: b, versions: [{v: 1}]}]}
            true  ; snapshots/a.sql  ; {% snapshot a %}{{ hour() }}{% endsnapshot %}
            true  ; macros/a.sql     ; {% macro generate_alias_name(a, b) %}{{ hour() }}{% endmacro %}
            true  ; macros/a.sql     ; {% materialization a %}{{ invocation_args_dict }}{% endmaterialization %}
            """)
    void varsStayConstantOnlyIfModelsAndTestsAloneReadThem(boolean doubt, String file, String text) throws IOException {
        RealDbt.project(
                root,
                Map.of(
                        "macros/hour.sql",
                        "{% macro hour() %}{{ var('slot_end') }}{% endmacro %}",
                        "models/b.sql",
                        "{{ config(alias=var('slot_end')) }}",
                        "tests/a.yml",
                        "data_tests: [{name: noted}]",
                        file,
                        text));

        ParseInputs inputs = ParseInputs.of(root, DbtCommand.parse("parse"));

        assertThat(inputs.readsSlot()).isTrue();
        assertThat(inputs.slotDoubt() != null).as(inputs.slotDoubt()).isEqualTo(doubt);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            false ; models/a.sql                ; {{ modules.datetime.datetime.fromisoformat(var('slot_end')) }} now()
            false ; dbt_packages/p/macros/b.sql ; {% macro unused() %}{{ run_started_at }}{% endmacro %}
            false ; dbt_packages/p/README.md    ; {{ run_started_at }}
            true  ; models/a.sql                ; {{ config(alias='a' ~ run_started_at.day) }}
            true  ; models/a.sql                ; {{ config(enabled=flags.WHICH == 'build') }}
            true  ; models/a.sql                ; {{ config(alias=adapter.dispatch('stamp_' ~ kind)()) }}
            true  ; models/a.sql                ; {{ config(alias=shop['stamp_' ~ kind]()) }}
            true  ; models/a.sql                ; {{ config(tags=env_var('BUILD_NUMBER')) }}
            true  ; models/a.yml                ; identifier: "{{ env_var('A_' ~ target.name) }}"
            true  ; dbt_project.yml             ; {name: shop, models: {+schema: "{{ invocation_id }}"}}
            true  ; dbt_project.yml             ; model-paths: ["../shared"]
            true  ; dbt_packages/p/macros/b.sql ; {% macro default__inner() %}{{ modules.datetime.date.today() }}{% endmacro %}
            true  ; macros/b.sql                ; {%- macro generate_schema_name(a, b) -%}{{ [1, 2] | random }}{%- endmacro -%}
            """)
    void whateverMayBeParsedOtherwiseAtTheSlotIsADoubt(boolean doubt, String file, String text) throws IOException {
        RealDbt.project(
                root,
                Map.of(
                        "models/calls.sql",
                        "{{ outer() }}",
                        "macros/outer.sql",
                        "{% macro outer() %}{{ adapter.dispatch('inner')(env_var('REGION')) }}{% endmacro %}",
                        file,
                        text));

        ParseInputs inputs = ParseInputs.of(root, DbtCommand.parse("parse"));

        assertThat(inputs.doubt() != null).as(inputs.doubt()).isEqualTo(doubt);
        assertThat(doubt || inputs.variables().equals(Set.of("REGION"))).isTrue();
    }

    @Test
    void aCacheServesOnlyItsSlotOutlineCommandAndVariables() throws IOException {
        assertThat(offer("parse", "UNREAD", "x")).contains("was parsed ahead");
        assertThat(offer("parse", "DBT_SCHEDULED_FOR", "later")).isEmpty();
        assertThat(offer("parse", "MODEL", "SQL")).contains("at most the SQL of models has changed");
        assertThat(offer("parse", "MODEL", "{{ config() }}")).contains("takes a full parse");
        assertThat(offer("parse", "REGION", "")).contains("the variable REGION has changed");
        assertThat(offer("parse", "DBT_WARN_ERROR", "1")).contains("the variable DBT_WARN_ERROR has changed");
        assertThat(offer("parse --target prod", "UNREAD", "x")).contains("the command or the profile has changed");
        assertThat(ParseAhead.parseFor(DbtCommand.parse("build --warn-error"))).isEmpty();
    }

    @Test
    void withConstantVarsACacheIsDroppedWhenTheOutlineOrAVariableChanges() throws IOException {
        RealDbt.project(
                root.resolve("project"), Map.of("models/a.sql", "{{ var('slot_end') }} {{ env_var('REGION') }}"));
        Files.writeString(root.resolve(ParseCache.FILE), "old");
        keepsCache("eu", "1");

        assertThat(keepsCache("eu", "2")).as("another slot").isTrue();
        assertThat(keepsCache("us", "2")).isFalse();
        RealDbt.write(
                root.resolve("project"),
                Map.of("models/a.sql", "select {{ var('slot_end') }} {{ env_var('REGION') }}"));
        assertThat(keepsCache("us", "2")).as("other SQL").isTrue();
        RealDbt.write(root.resolve("project"), Map.of("macros/new.sql", ""));
        assertThat(keepsCache("us", "2")).isFalse();
        assertThat(keepsCache("us", "3")).isTrue();
        Files.writeString(root.resolve(ParseCache.FILE), "of another dbt");
        assertThat(keepsCache("us", "3")).isFalse();
        RealDbt.write(root, Map.of("profiles.yml", "shop: {target: prod}"));
        assertThat(keepsCache("us", "3")).as("a profile outside the project").isFalse();
    }

    @Test
    void aSlotThatIsWrittenOutAgainIsParsedInFullForAnotherCommit() throws IOException {
        DbtCommand command = DbtCommand.parse("build --warn-error");
        String folder = root.toString();
        List<Boolean> kept = new ArrayList<>();
        for (String commit : List.of("a", "a", "b")) {
            Path cache = Files.writeString(root.resolve(ParseCache.FILE), "cache");
            SlotVarSearch search = new SlotVarSearch(command, folder, null, Map.of("GIT_COMMIT", commit));
            new SlotPassing(command, null, search, folder, folder).run();
            kept.add(Files.exists(cache));
        }

        assertThat(kept).containsExactly(false, true, false);
    }

    private boolean keepsCache(String region, String slot) throws IOException {
        Path cache = root.resolve(ParseCache.FILE);
        DbtCommand parse = DbtCommand.parse("parse");
        Map<String, String> env = Map.of("REGION", region, "DBT_SCHEDULED_FOR", slot);
        SlotVarSearch search = new SlotVarSearch(parse, root.resolve("project").toString(), null, env);
        String folder = root.toString();

        ParseCache ahead = new ParseCache(search.projectDir(), folder, parse, env, List.of(folder));

        SlotPassing.Choice choice = new SlotPassing(parse, ahead, search, folder, folder).run();

        boolean kept = Files.exists(cache);
        assertThat(choice.way()).isEqualTo(SlotPassing.Way.WHEN_COMPILED);
        assertThat(choice.log().contains("still takes a full parse")).isNotEqualTo(kept);
        Files.writeString(cache, "cache");
        Objects.requireNonNull(choice.stamp()).run();
        return kept;
    }

    /** The variable {@code MODEL} stands for the text of the project's one model. */
    private String offer(String command, String variable, String value) throws IOException {
        Map<String, String> env = new HashMap<>(Map.of("DBT_SCHEDULED_FOR", "soon", "MODEL", "a"));
        String project = RealDbt.project(root.resolve("project"), Map.of("models/a.sql", "a"))
                .toString();
        new ParseCache(project, root.toString(), DbtCommand.parse("parse"), env, List.of())
                .keep(Files.writeString(root.resolve("made"), "cache"), Set.of("REGION"));
        env.put(variable, value);
        RealDbt.write(Path.of(project), Map.of("models/a.sql", env.get("MODEL")));
        Path target = Files.createTempDirectory(root, "target");

        String line = new ParseCache(project, root.toString(), DbtCommand.parse(command), env, List.of())
                .offerTo(target)
                .log();

        assertThat(Files.exists(target.resolve(ParseCache.FILE))).isEqualTo(line.contains("was parsed ahead"));
        return line;
    }
}
