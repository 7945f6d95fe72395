"""The joint model of two trees and their word alignment, on arrays."""
