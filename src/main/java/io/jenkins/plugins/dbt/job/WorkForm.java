package io.jenkins.plugins.dbt.job;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.Extension;
import hudson.Util;
import hudson.model.Descriptor;
import hudson.model.Item;
import hudson.util.FormValidation;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Options;
import io.jenkins.plugins.dbt.core.sql.Name;
import io.jenkins.plugins.dbt.core.sql.Sql;
import io.jenkins.plugins.dbt.core.sql.TableName;
import io.jenkins.plugins.dbt.service.Forms;
import java.util.Optional;
import java.util.function.Consumer;
import org.kohsuke.stapler.AncestorInPath;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** The form of a {@link Work}. */
@Extension
public final class WorkForm extends Descriptor<Work> implements OptionsForm {
    public WorkForm() {
        super(Work.class);
    }

    /** The build step of a freestyle job shares the form, and runs only commands. */
    public boolean offersSql(@CheckForNull Object item) {
        return item instanceof DbtJob;
    }

    @POST
    public FormValidation doCheckCommands(@AncestorInPath Item item, @QueryParameter String value) {
        return Forms.check(item, () -> DbtCommand.parseLines(Util.fixNull(value)));
    }

    @POST
    public FormValidation doCheckSql(@AncestorInPath Item item, @QueryParameter String value) {
        return checkUnlessBlank(
                item, value, script -> Sql.ofScript(script, null).validate());
    }

    @POST
    public FormValidation doCheckHistoryOf(@AncestorInPath Item item, @QueryParameter String value) {
        return checkUnlessBlank(item, value, TableName::parse);
    }

    @POST
    public FormValidation doCheckSyncedColumn(@AncestorInPath Item item, @QueryParameter String value) {
        return checkUnlessBlank(item, value, Name::parse);
    }

    private static FormValidation checkUnlessBlank(Item item, String value, Consumer<String> check) {
        return Forms.check(
                item, () -> Optional.ofNullable(Util.fixEmptyAndTrim(value)).ifPresent(check));
    }

    @POST
    public FormValidation doCheckProfile(@AncestorInPath Item item, @QueryParameter String value) {
        return Forms.nameInProfiles(item, value);
    }

    @POST
    public FormValidation doCheckVars(@AncestorInPath Item item, @QueryParameter String value) {
        return Forms.check(item, new Options(null, null, null, null, value, null, false)::validate);
    }

    @POST
    public FormValidation doCheckTimeout(@AncestorInPath Item item, @QueryParameter String value) {
        return Forms.check(item, () -> Work.parseTimeout(Util.fixEmptyAndTrim(value)));
    }
}
