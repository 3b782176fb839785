// What a warning is, and dbt's code for each of its own.
import type { Place } from "./error.ts";
import type { JsonObject } from "./json.ts";

/**
 * Marks a warning that dbt 1.11 does not give for the same project, so that `--warn-error` leaves it a warning.
 * - `typo`: a key that does nothing. Each one is shown.
 * - `advice`: the first of its name is shown, as for a deprecation.
 * - `style`: the project does what it says. It is shown only on request.
 */
export type WarningGrade = "typo" | "advice" | "style";

export interface Warning {
  readonly kind: "warning";
  /** dbt's, where it has one. `--warn-error-options` goes by it. */
  readonly name: string;
  readonly text: string;
  readonly place?: Place;
  readonly grade?: WarningGrade;
  /** The fields of dbt's event, for JSON logs. */
  readonly data?: JsonObject;
}

export type WarningDetails = Pick<Warning, "grade" | "data">;

export function warning(name: string, text: string, place?: Place, details?: WarningDetails): Warning {
  return { kind: "warning", name, text, place, ...details };
}

/** Some are of machinery that whorl does not have, and are here so that options may name them. */
export const WARNING_CODES: Readonly<Record<string, string>> = {
  AdapterDeprecationWarning: "D005",
  AdapterEventWarning: "E003",
  ArgumentsPropertyInGenericTestDeprecation: "D038",
  CatalogGenerationError: "E040",
  CollectFreshnessReturnSignature: "D012",
  ConfigDataPathDeprecation: "D004",
  ConfigLogPathDeprecation: "D010",
  ConfigSourcePathDeprecation: "D003",
  ConfigTargetPathDeprecation: "D011",
  ConstraintNotEnforced: "E048",
  ConstraintNotSupported: "E049",
  CustomKeyInConfigDeprecation: "D026",
  CustomKeyInObjectDeprecation: "D027",
  CustomOutputPathInSourceFreshnessDeprecation: "D029",
  CustomTopLevelKeyDeprecation: "D025",
  DeprecatedModel: "I065",
  DeprecatedReference: "I067",
  DeprecationsSummary: "D028",
  DepsScrubbedPackageName: "M035",
  DepsUnpinned: "M029",
  DuplicateNameDistinctNodeTypesDeprecation: "D040",
  DuplicateYAMLKeysDeprecation: "D024",
  EnvironmentVariableNamespaceDeprecation: "D036",
  EnvironmentVariableRenamed: "D009",
  ExposureNameDeprecation: "D007",
  FreshnessConfigProblem: "I073",
  GenerateSchemaNameNullValueDeprecation: "D044",
  GenericJSONSchemaValidationDeprecation: "D022",
  GenericSemanticLayerDeprecation: "D042",
  InternalDeprecation: "D008",
  InvalidConcurrentBatchesConfig: "I075",
  InvalidMacroAnnotation: "I076",
  InvalidValueForField: "I008",
  JinjaLogWarning: "I061",
  MacroNotFoundForPatch: "I059",
  MetricAttributesRenamed: "D006",
  MFConverterIssue: "I078",
  MFCumulativeTypeParamsDeprecation: "D019",
  MFTimespineWithoutYamlConfigurationDeprecation: "D018",
  MicrobatchMacroOutsideOfBatchesDeprecation: "D020",
  MicrobatchModelNoEventTimeInputs: "I074",
  MissingArgumentsPropertyInGenericTestDeprecation: "D039",
  MissingPlusPrefixDeprecation: "D037",
  ModelParamUsageDeprecation: "D032",
  ModulesItertoolsUsageDeprecation: "D034",
  NodeNotFoundOrDisabled: "I060",
  NoNodeForYamlKey: "I058",
  NoNodesForSelectionCriteria: "M030",
  NoNodesSelected: "Q038",
  NothingToDo: "Q035",
  PackageInstallPathDeprecation: "D002",
  PackageMaterializationOverrideDeprecation: "D016",
  PackageNodeDependsOnRootProjectNode: "I077",
  PackageRedirectDeprecation: "D001",
  ProjectFlagsMovedDeprecation: "D013",
  PropertyMovedToConfigDeprecation: "D030",
  ResourceNamesWithSpacesDeprecation: "D015",
  SeedExceedsLimitAndPathChanged: "I054",
  SeedExceedsLimitChecksumChanged: "I055",
  SeedExceedsLimitSamePath: "I053",
  SeedIncreased: "I052",
  SelectExcludeIgnoredWithSelectorWarning: "Z064",
  SemanticValidationFailure: "I070",
  SnapshotTimestampWarning: "Q043",
  SourceFreshnessProjectHooksNotRun: "D017",
  SourceOverrideDeprecation: "D035",
  SpacesInResourceNameDeprecation: "D014",
  TestsConfigDeprecation: "D012",
  TimeDimensionsRequireGranularityDeprecation: "D041",
  UnexpectedJinjaBlockDeprecation: "D023",
  UnsupportedConstraintMaterialization: "I068",
  UnusedResourceConfigPath: "I051",
  UnusedTables: "I056",
  UnversionedBreakingChange: "I071",
  UpcomingReferenceDeprecation: "I066",
  ValidationWarning: "I009",
  WarnStateTargetEqual: "I072",
  WEOIncludeExcludeDeprecation: "D031",
  WrongResourceSchemaFile: "I057",
};

export function isDeprecation(name: string): boolean {
  return Object.hasOwn(WARNING_CODES, name) && WARNING_CODES[name]?.startsWith("D") === true;
}
