package io.jenkins.plugins.dbt.job;

import hudson.Util;
import hudson.model.Item;
import hudson.util.FormValidation;
import io.jenkins.plugins.dbt.core.command.Options;
import io.jenkins.plugins.dbt.service.Forms;
import java.util.List;
import java.util.Optional;
import jenkins.model.Jenkins;
import org.kohsuke.stapler.AncestorInPath;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** Checks the options of dbt, which the forms of a job's work and of {@code dbtRun} both have. */
public interface OptionsForm {
    @POST
    default FormValidation doCheckSelect(@AncestorInPath Item item, @QueryParameter String value) {
        return Forms.check(item, new Options(value, null, null, null, null, null, false)::validate);
    }

    @POST
    default FormValidation doCheckExclude(@AncestorInPath Item item, @QueryParameter String value) {
        return Forms.check(item, new Options(null, value, null, null, null, null, false)::validate);
    }

    @POST
    default FormValidation doCheckSelector(
            @AncestorInPath Item item,
            @QueryParameter String value,
            @QueryParameter String select,
            @QueryParameter String exclude) {
        return Util.fixNull(value).isBlank()
                ? FormValidation.ok()
                : Forms.check(item, new Options(select, exclude, value, null, null, null, false)::validate);
    }

    @POST
    default FormValidation doCheckTarget(@AncestorInPath Item item, @QueryParameter String value) {
        return Forms.nameInProfiles(item, value);
    }

    @POST
    default FormValidation doCheckThreads(@AncestorInPath Item item, @QueryParameter String value) {
        return Forms.check(item, () -> validateThreads(Util.fixNull(value)));
    }

    /** Takes the text, as binding it would turn what is no number into nothing. */
    static void validateThreads(String text) {
        if (!text.isBlank()) {
            Forms.wholeNumber(text, 1, Integer.MAX_VALUE, Messages.OptionsForm_BadThreads());
        }
    }

    /** Any name is valid, so this shows a misspelt one by who else has it. */
    @POST
    default FormValidation doCheckConcurrencyGroup(@AncestorInPath Item item, @QueryParameter String value) {
        Optional<String> group = Optional.ofNullable(Util.fixEmptyAndTrim(value));
        if (group.isEmpty() || !Forms.mayConfigure(item)) {
            return FormValidation.ok();
        }
        List<DbtJob> others = Jenkins.get()
                .getAllItems(
                        DbtJob.class,
                        job -> job != item && job.concurrencyGroup().equals(group));
        return FormValidation.ok(
                others.isEmpty()
                        ? Messages.OptionsForm_AloneInGroup()
                        : Messages.OptionsForm_Group(others.get(0).getFullDisplayName(), others.size() - 1));
    }
}
