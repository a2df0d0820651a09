package org.shardspark.it;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.backend.DaemonThreads;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Symbol;

class LayersTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages("org.shardspark");

  private static final DescribedPredicate<JavaClass> API =
      resideInAnyPackage("org.shardspark", "org.shardspark.air", "org.shardspark.grumpkin");

  /** The folder of a module in the checkout, or in Maven's repository. */
  private static final Pattern MODULE =
      Pattern.compile(".*/([^/]+)/(target/|\\d[^/]*/[^/]+\\.jar!).*");

  /**
   * The public exception and its report lie below both APIs, though they share a package with one.
   * So they alone are a slice that is not a whole package.
   */
  @Test
  void packagesHaveNoCycles() {
    SliceAssignment packages =
        new SliceAssignment() {
          @Override
          public SliceIdentifier getIdentifierOf(JavaClass type) {
            String name = type.getPackageName();
            if (!name.startsWith("org.shardspark")) {
              return SliceIdentifier.ignore();
            }
            boolean belowTheApis = name.equals("org.shardspark") && in("prover-core").test(type);
            return SliceIdentifier.of(belowTheApis ? "the public exception" : name);
          }

          @Override
          public String getDescription() {
            return "packages";
          }
        };
    slices().assignedFrom(packages).should().beFreeOfCycles().check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({
    "prover-core, gpu-kernels grumpkin runtime service spark-job",
    "gpu-kernels, grumpkin runtime service spark-job",
    "grumpkin, runtime service spark-job",
    "runtime, grumpkin service spark-job",
    "service, gpu-kernels grumpkin spark-job"
  })
  void aModuleUsesNeitherSparkNorAModuleThatIsNotBelowIt(String module, String others) {
    noClasses()
        .that(in(module))
        .should()
        .dependOnClassesThat(
            in(others.split(" ")).or(resideInAnyPackage("org.apache.spark..", "scala..")))
        .check(PRODUCT);
  }

  @Test
  void onlyThePublicPackagesUseThePublicApi() {
    noClasses()
        .that()
        .resideInAPackage("org.shardspark.internal..")
        .and()
        .resideOutsideOfPackages(internal("api"))
        .should()
        .dependOnClassesThat(API.or(resideInAnyPackage(internal("api"))))
        .check(PRODUCT);
  }

  @Test
  void oneThinLayerCallsJCuda() {
    noClasses()
        .that()
        .resideOutsideOfPackages(internal("cuda"))
        .should()
        .dependOnClassesThat()
        .resideInAPackage("jcuda..")
        .check(PRODUCT);
  }

  /** {@code KernelDeclarationsTest} finds only those that are in static fields. */
  @Test
  void kernelsAreDeclaredAsConstants() {
    assertThat(
            Stream.of(Kernel.class, Symbol.class)
                .flatMap(type -> PRODUCT.get(type).getCodeUnitAccessesToSelf().stream()))
        .filteredOn(call -> List.of("<init>", "family").contains(call.getName()))
        .filteredOn(call -> !call.getOriginOwner().isEquivalentTo(Kernel.class))
        .isNotEmpty()
        .allMatch(call -> call.getOrigin().getName().equals("<clinit>"));
  }

  @Test
  void onlyTheGpuBackEndCallsCuda() {
    noClasses()
        .that()
        .resideOutsideOfPackages(internal("cuda", "gpu", "ptx", "grumpkin.gpu"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(internal("cuda"))
        .check(PRODUCT);
  }

  @Test
  void theDriverNeverTouchesADevice() {
    noClasses()
        .that()
        .resideInAnyPackage(internal("driver", "request", "storage", "audit", "table", "sql"))
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(internal("cuda", "gpu", "cpu", "backend", "grumpkin.gpu"))
                .and(not(belongToAnyOf(Resource.class, DaemonThreads.class))))
        .check(PRODUCT);
  }

  @Test
  void theProtocolKnowsNoParticularBackEnd() {
    noClasses()
        .that()
        .resideInAnyPackage(internal("prover", "sumcheck", "backend", "system", "sp1", "openvm"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(internal("cuda", "gpu", "cpu"))
        .check(PRODUCT);
  }

  /** Otherwise a fault of theirs could pass for a valid proof, or for an invalid trace. */
  @Test
  void theJudgesShareNoCodeWithTheBackEndsOrTheCompiler() {
    noClasses()
        .that()
        .resideInAnyPackage(
            internal("verifier", "chain", "check", "*.verifier", "*.protocol", "*.chain"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            internal("cuda", "gpu", "cpu", "compiler", "rows", "sp1.rows", "sp1.replay"))
        .check(PRODUCT);
  }

  @Test
  void rowProgramsKnowNeitherDevicesNorProofsNorTheReplay() {
    noClasses()
        .that()
        .resideInAnyPackage(internal("rows", "sp1.rows"))
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("org.shardspark..")
                .and(
                    DescribedPredicate.not(
                        resideInAnyPackage(
                            internal("rows", "sp1.rows", "air", "field", "hash", "format")))))
        .check(PRODUCT);
  }

  @Test
  void neitherProofSystemUsesTheOther() {
    noClasses()
        .that()
        .resideInAnyPackage(internal("sp1"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(internal("openvm"))
        .check(PRODUCT);
    noClasses()
        .that()
        .resideInAnyPackage(internal("openvm"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(internal("sp1"))
        .check(PRODUCT);
  }

  /** The exceptions list the systems, make the doctor's small proof and answer SP1's SDK. */
  @Test
  void allElseSeesAProofSystemThroughItsKeyedMachine() {
    noClasses()
        .that()
        .resideOutsideOfPackages(internal("sp1", "openvm", "service.sdk"))
        .and()
        .haveNameNotMatching(".*\\.(ProofSystems|SelfTest|SelfTestMachine)")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(internal("sp1", "openvm"))
        .check(PRODUCT);
  }

  /** So that every command runs on the jars of Spark's core, and all but one without Parquet's. */
  @Test
  void sparkSqlAndParquetStayInTheirCorners() {
    noClasses()
        .that()
        .resideInAPackage("org.shardspark.internal..")
        .and()
        .resideOutsideOfPackages(internal("sql"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.spark.sql..", "org.shardspark.internal.sql..")
        .check(PRODUCT);
    noClasses()
        .that()
        .haveNameNotMatching(".*\\.table\\.Parquet.*")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.parquet..")
        .check(PRODUCT);
  }

  @Test
  void grumpkinLiesInItsModuleAndNeedsNoHadoop() {
    assertThat(PRODUCT.that(resideInAnyPackage("org.shardspark..grumpkin..")))
        .containsExactlyInAnyOrderElementsOf(PRODUCT.that(in("grumpkin")));
    noClasses()
        .that(in("prover-core", "gpu-kernels", "grumpkin"))
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("org.apache..")
                .and(not(resideInAnyPackage("org.apache.commons.codec.."))))
        .check(PRODUCT);
  }

  /** The verifier of inclusion proofs is among them. */
  @Test
  void treesKnowNoParticularEngine() {
    noClasses()
        .that()
        .resideInAnyPackage(internal("grumpkin.tree"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(internal("gpu", "cpu", "grumpkin.cpu", "grumpkin.gpu"))
        .check(PRODUCT);
  }

  @Test
  void thePublicApiShowsNoInternalOrScalaType() {
    var hidden = resideInAnyPackage("org.shardspark.internal..", "scala..");
    assertThat(PRODUCT.that(API))
        .filteredOn(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
        .flatMap(JavaClass::getCodeUnits)
        .filteredOn(unit -> unit.getModifiers().contains(JavaModifier.PUBLIC))
        .flatMap(JavaCodeUnit::getAllInvolvedRawTypes)
        .isNotEmpty()
        .noneMatch(hidden);
  }

  private static DescribedPredicate<JavaClass> in(String... modules) {
    return DescribedPredicate.describe(
        "lie in " + String.join(" or ", modules),
        type ->
            type.getSource()
                .map(source -> MODULE.matcher(source.getUri().toString()))
                .filter(uri -> uri.matches() && List.of(modules).contains(uri.group(1)))
                .isPresent());
  }

  private static String[] internal(String... names) {
    return Stream.of(names)
        .map(name -> "org.shardspark.internal." + name + "..")
        .toArray(String[]::new);
  }
}
